package dev.fanfold.runtime.coordinator;

import java.util.concurrent.ThreadLocalRandom;

/** Makes job ids: the time in milliseconds, so that they sort, and a random tail, so that no two processes share one. */
final class JobIds {
    private static final int RADIX = 36;
    private static final int TIME_CHARS = 8;
    private static final int RANDOM_CHARS = 5;

    private long lastMillis;

    synchronized String next(long nowMillis) {
        lastMillis = Math.max(lastMillis + 1, nowMillis);
        String time = Long.toString(lastMillis, RADIX);
        StringBuilder id = new StringBuilder("0".repeat(Math.max(0, TIME_CHARS - time.length()))).append(time);
        for (int count = 0; count < RANDOM_CHARS; count++) {
            id.append(Character.forDigit(ThreadLocalRandom.current().nextInt(RADIX), RADIX));
        }
        return id.toString();
    }

    static boolean isId(String name) {
        return name.matches("[0-9a-z]{" + (TIME_CHARS + RANDOM_CHARS) + "}");
    }
}
