package dev.fanfold.engine.shuffle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * One task's budget, and the large arrays that it passes on to the next task so that they are neither zeroed nor
 * collected again. Arrays come back with whatever was in them.
 */
public final class Memory {
    /** The launcher has arrays of this size made in the old generation, so that no collection copies them. */
    private static final int MAX_PAGE_BYTES = 4 << 20;

    /** Keeps every index within an int. */
    private static final long MAX_BUDGET_BYTES = 4L << 30;

    /** A sort buffer's two arrays and a table. */
    private static final int KEPT_LONG_ARRAYS = 3;

    private final long budgetBytes;
    private final int pageBytes;
    private final Deque<byte[]> pages = new ArrayDeque<>();
    private final List<long[]> longArrays = new ArrayList<>();

    public Memory(long budgetBytes) {
        this.budgetBytes = Math.min(budgetBytes, MAX_BUDGET_BYTES);
        // A little under the round size, so that a page and its header fill whole regions of the heap.
        this.pageBytes = (int) Math.max(128, Math.min(MAX_PAGE_BYTES, budgetBytes / 32)) - 64;
    }

    public long budgetBytes() {
        return budgetBytes;
    }

    int pageBytes() {
        return pageBytes;
    }

    byte[] takePage() {
        byte[] page = pages.pollLast();
        return page != null ? page : new byte[pageBytes];
    }

    void give(byte[] page) {
        if (page.length == pageBytes) {
            pages.addLast(page);
        }
    }

    /** Returns an array of at least this length. */
    long[] takeLongs(int length) {
        for (int i = 0; i < longArrays.size(); i++) {
            if (longArrays.get(i).length >= length) {
                return longArrays.remove(i);
            }
        }
        return new long[length];
    }

    void give(long[] array) {
        int place = 0;
        while (place < longArrays.size() && longArrays.get(place).length < array.length) {
            place++;
        }
        longArrays.add(place, array);
        if (longArrays.size() > KEPT_LONG_ARRAYS) {
            longArrays.remove(0);
        }
    }
}
