package dev.fanfold.runtime.worker;

import org.jspecify.annotations.Nullable;

/**
 * Tells when the heap is as good as full. The serial collector gives up only when not one object fits, and before that it
 * may collect the whole heap thousands of times. That alone is no reason to stop tasks, which may yet finish.
 */
final class Thrashing {

    /** Long enough that a job which only grows its heap is not taken for one that has filled it. */
    private static final long SPELL_MILLIS = 8000;

    /** A heap that is merely growing takes fewer to get from {@link #MOSTLY} full to its limit. */
    private static final int SPELL_COLLECTIONS = 3;

    private static final double MOSTLY = 0.75;
    private static final double CHOKED = 0.98;

    /** Of the room that was left when the spell began. */
    private static final double GROWTH = 0.04;

    /** Of the heap. */
    private static final double NOISE = 0.005;

    private @Nullable Reading first;
    private double mostLive;

    /**
     * The state of the process at one time.
     *
     * @param live the share of the heap that the last collection left in use
     * @param collections the full ones so far, which took {@code collectingMillis}
     * @param workLeft the shares of their input that the running tasks have yet to read, added up
     */
    record Reading(long millis, double live, long collections, long collectingMillis, double workLeft) {}

    /** Returns whether the collector has thrashed for a while, and the tasks have no prospect of finishing. */
    boolean check(Reading now) {
        Reading began = first;
        if (began == null || !goesOn(began, now)) {
            beginSpell(now);
            return false;
        }
        mostLive = Math.max(mostLive, now.live);
        int collections = began.live >= CHOKED ? 1 : SPELL_COLLECTIONS;
        if (now.millis - began.millis < SPELL_MILLIS || now.collections - began.collections < collections) {
            return false;
        }
        double grown = now.live - began.live;
        double done = began.workLeft - now.workLeft;
        if (done > 0 && grown / done * now.workLeft < 1 - now.live) {
            beginSpell(now);
            return false;
        }
        return grown >= GROWTH * (1 - began.live) || collectingShare(began, now) >= CHOKED;
    }

    /** A spell is broken by time to spare, by memory that is given back, and by a new task. */
    private boolean goesOn(Reading began, Reading now) {
        return began.live >= MOSTLY
                && now.live >= mostLive - NOISE
                && now.workLeft <= began.workLeft
                && (now.millis - began.millis < SPELL_MILLIS / 4 || collectingShare(began, now) >= MOSTLY);
    }

    private void beginSpell(Reading now) {
        first = now;
        mostLive = now.live;
    }

    private static double collectingShare(Reading began, Reading now) {
        return (double) (now.collectingMillis - began.collectingMillis) / (now.millis - began.millis);
    }
}
