package dev.fanfold.jobs.python;

/**
 * How many records go in one frame. A task shows progress and holds off its timeout only between frames, and a user's
 * function may take a microsecond for a record or a minute.
 */
final class Pace {
    private static final long QUICK_NANOS = 50_000_000;
    private static final long SLOW_NANOS = 1_000_000_000;
    private static final int STEP = 4;

    private int records = 1;

    int records() {
        return records;
    }

    void observe(int sent, long nanos) {
        if (nanos > SLOW_NANOS) {
            records = (int) Math.max(1, sent * SLOW_NANOS / nanos);
        } else if (nanos < QUICK_NANOS && sent == records) {
            records *= STEP;
        }
    }
}
