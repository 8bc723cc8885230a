package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.Arrays;

/** Sorts entries by their whole keys, stably: by prefix, and then each tie by the bytes that follow. */
final class KeySort {
    private static final int STEP_ENTRIES = 256;
    private static final int FEW_ENTRIES = 8;

    private final long[] entries;
    private final Pages pages;
    private final RadixSort radix;
    private final Text key = new Text();
    private final Text other = new Text();
    private final Text value = new Text();

    /** Ties still to break, as (from, to, depth). Recursion would overflow the stack on long keys. */
    private int[] pending = new int[96];

    private int pendingSize;
    private final long[] tied = new long[4 * STEP_ENTRIES];

    KeySort(long[] entries, Pages pages, RadixSort radix) {
        this.entries = entries;
        this.pages = pages;
        this.radix = radix;
    }

    /** Sorts the entries numbered {@code from} up to {@code to}, whose prefixes it overwrites. */
    void sort(int from, int to) {
        radix.sort(from, to);
        for (int start = from; start < to; ) {
            start = breakSomeTies(start, to);
        }
    }

    /** Takes the ties that start among the next few entries, and returns where it stopped. */
    private int breakSomeTies(int from, int to) {
        int stop = Math.min(to, from + STEP_ENTRIES);
        prefetchTies(from, stop);
        int start = from;
        for (int end; start < stop; start = end) {
            end = endOfTie(start, to);
            if (isUnsettled(start, end)) {
                breakTie(start, end);
            }
        }
        return start;
    }

    /** Ties are mostly small, and their keys lie all over the pages. This lets the cache misses of many overlap. */
    private void prefetchTies(int from, int to) {
        int count = 0;
        for (int i = 2 * from + 2; i < 2 * to; i += 2) {
            if (entries[i] == entries[i - 2] && !KeyPrefix.isWhole(entries[i])) {
                tied[count] = entries[i - 1];
                tied[count + 2] = entries[i + 1];
                count += 4;
            }
        }
        pages.prefetch(tied, 0, count, 2 * Long.BYTES);
    }

    private void breakTie(int tieFrom, int tieTo) {
        push(tieFrom, tieTo, KeyPrefix.BYTES);
        while (pendingSize > 0) {
            int depth = pending[--pendingSize];
            int to = pending[--pendingSize];
            int from = pending[--pendingSize];
            // A few keys that have tied once seldom share much more.
            depth = to - from > FEW_ENTRIES || depth > KeyPrefix.BYTES ? sharedLength(from, to, depth) : depth;
            for (int start = from; start < to; start += STEP_ENTRIES) {
                loadPrefixes(start, Math.min(to, start + STEP_ENTRIES), depth);
            }
            radix.sort(from, to);
            for (int start = from, end; start < to; start = end) {
                end = endOfTie(start, to);
                if (isUnsettled(start, end)) {
                    push(start, end, depth + KeyPrefix.BYTES);
                }
            }
        }
    }

    private int endOfTie(int start, int to) {
        int end = start + 1;
        while (end < to && entries[2 * end] == entries[2 * start]) {
            end++;
        }
        return end;
    }

    private boolean isUnsettled(int start, int end) {
        return end - start > 1 && !KeyPrefix.isWhole(entries[2 * start]);
    }

    private void loadPrefixes(int from, int to, int depth) {
        prefetch(from, to, depth);
        for (int i = 2 * from; i < 2 * to; i += 2) {
            pages.read(entries[i + 1], key, value);
            entries[i] = KeyPrefix.of(key, depth);
        }
    }

    /** The keys of a small tie have been fetched with those of its neighbours, or with the larger tie that it was in. */
    private void prefetch(int from, int to, int depth) {
        if (to - from > FEW_ENTRIES) {
            pages.prefetch(entries, 2 * from + 1, 2 * to, depth + 2 * Long.BYTES);
        }
    }

    /** Returns how many bytes all the keys share, given that they share {@code depth}. */
    private int sharedLength(int from, int to, int depth) {
        pages.read(entries[2 * from + 1], key, value);
        int shared = key.length();
        for (int i = from; i < to && shared > depth; i++) {
            if ((i - from) % STEP_ENTRIES == 0) {
                prefetch(i, Math.min(to, i + STEP_ENTRIES), depth);
            }
            pages.read(entries[2 * i + 1], other, value);
            int mismatch = Arrays.mismatch(
                    key.array(),
                    key.offset() + depth,
                    key.offset() + shared,
                    other.array(),
                    other.offset() + depth,
                    other.offset() + Math.min(shared, other.length()));
            shared = mismatch < 0 ? shared : depth + mismatch;
        }
        return shared;
    }

    private void push(int from, int to, int depth) {
        if (pendingSize == pending.length) {
            pending = Arrays.copyOf(pending, 2 * pendingSize);
        }
        pending[pendingSize++] = from;
        pending[pendingSize++] = to;
        pending[pendingSize++] = depth;
    }
}
