package dev.fanfold.runtime;

import java.time.Duration;

/** Quantities as people read them. Every run prints some, and {@link String#format} is slow to start. */
public final class Units {
    private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Units() {}

    /** Returns a number with its thousands grouped, as in {@code 22,107}. */
    public static String number(long value) {
        StringBuilder digits = new StringBuilder(Long.toString(value));
        for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Returns a number of things, as in {@code 1 file} or {@code 8 files}. */
    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        int unit = 0;
        double amount = bytes / 1024.0;
        for (; amount >= 1023.95; amount /= 1024) {
            unit++;
        }
        return tenths(amount) + " " + BYTE_UNITS[unit];
    }

    public static String duration(Duration duration) {
        long seconds = duration.toSeconds();
        if (seconds < 1) {
            return Math.max(0, duration.toMillis()) + " ms";
        } else if (seconds < 60) {
            return tenths(duration.toMillis() / 1000.0) + " s";
        } else if (seconds < 3600) {
            return duration.toMinutes() + " min" + rest(duration.toSecondsPart(), "s");
        } else if (seconds < 86_400) {
            return duration.toHours() + " h" + rest(duration.toMinutesPart(), "min");
        }
        return duration.toDays() + " d" + rest(duration.toHoursPart(), "h");
    }

    private static String rest(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + " " + unit;
    }

    private static String tenths(double amount) {
        long tenths = Math.round(amount * 10);
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
    }
}
