package dev.fanfold.scheduler;

import java.time.Instant;
import java.util.PriorityQueue;

/** The time of the event in hand, and what is to happen later. Timers are not stored: a restart only ends a pause early. */
final class Timers {
    private final PriorityQueue<Timer> pending = new PriorityQueue<>();
    private long now;
    private long serial;

    long now() {
        return now;
    }

    Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    void advanceTo(long millis) {
        now = Math.max(now, millis);
    }

    void after(long millis, Runnable action) {
        pending.add(new Timer(now + millis, serial++, action));
    }

    void runDue() {
        while (!pending.isEmpty() && pending.element().at <= now) {
            pending.remove().action.run();
        }
    }

    private record Timer(long at, long serial, Runnable action) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(serial, other.serial);
        }
    }
}
