package dev.fanfold.jobs.shuffle;

import java.util.Arrays;

/** Spares a sample's shuffle the records that one task has already seen enough lower ranks than. */
final class Lowest {
    /** A larger sample lets every record through, since its ranks would take too much memory. */
    private static final long MAX_HELD = 1 << 19;

    private final long count;
    private long[] ranks = {};
    private int size;
    private long highest = Long.MAX_VALUE;

    Lowest(long count) {
        this.count = count;
    }

    /** Returns false only if a rank is not among the lowest. */
    boolean admits(long rank) {
        if (count > MAX_HELD || rank > highest) {
            return rank <= highest;
        }
        if (ranks.length == 0) {
            ranks = new long[2 * (int) count + 2];
        } else if (size == ranks.length) {
            Arrays.sort(ranks);
            size = (int) count + 1;
            highest = ranks[size - 1];
        }
        ranks[size++] = rank;
        return true;
    }
}
