package dev.fanfold.runtime.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tells the time by the coordinator's clock, so that reports are dated rightly however this machine's is set and however
 * long they wait in the broker. Thread-safe.
 */
final class CoordinatorClock {
    private static final long UNKNOWN = Long.MIN_VALUE;

    /** A reading is only ever late, so the greatest offset is the best. It also keeps a slot's attempts in order. */
    private final AtomicLong offsetMillis = new AtomicLong(UNKNOWN);

    /** Takes a reading of the coordinator's clock that arrived at a {@link System#nanoTime}. */
    void heard(long coordinatorMillis, long nanos) {
        offsetMillis.accumulateAndGet(coordinatorMillis - NANOSECONDS.toMillis(nanos), Math::max);
    }

    /** Returns the coordinator's time at a {@link System#nanoTime}, or null before the first reading. */
    @Nullable
    Long at(long nanos) {
        long offset = offsetMillis.get();
        return offset == UNKNOWN ? null : offset + NANOSECONDS.toMillis(nanos);
    }
}
