package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import java.util.Arrays;

/** Pairs in pooled pages. A pointer is a page's number and an offset, and grows with each pair. */
final class Pages {
    static final int POINTER_BITS = 44;

    private static final int OFFSET_BITS = 22;
    private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;
    private static final byte[] NO_PAGE = {};
    private static final int CACHE_LINE_BYTES = 64;

    /** The processor sees for itself when more is being read. */
    private static final int MAX_PREFETCH_BYTES = 2 * CACHE_LINE_BYTES;

    private final Memory memory;
    private byte[][] pages = new byte[16][];
    private int[] ends = new int[16];
    private int count;
    private byte[] page = NO_PAGE;
    private int position;
    private long closedBytes;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the prefetching loads alive.
    private int touched;

    Pages(Memory memory) {
        this.memory = memory;
    }

    /** Returns the memory in use, without the unused rest of the last page. */
    long bytes() {
        return closedBytes + position;
    }

    /** Copies a pair, and returns its pointer. */
    long append(Text key, Text value) {
        int size = PairLayout.maxSize(key, value);
        if (size > page.length - position) {
            addPage(size);
        }
        long pointer = (long) (count - 1) << OFFSET_BITS | position;
        position = PairLayout.write(page, position, key, value);
        return pointer;
    }

    /** Points {@code key} and {@code value} at a pair. Bits above the pointer are ignored. */
    void read(long pointer, Text key, Text value) {
        PairLayout.read(pageOf(pointer), (int) pointer & OFFSET_MASK, key, value);
    }

    /** Returns whether a pair with an empty value has this key, of at least eight bytes. */
    boolean hasKey(long pointer, byte[] key, int from, int length) {
        return PairLayout.hasKey(pageOf(pointer), (int) pointer & OFFSET_MASK, key, from, length);
    }

    /**
     * Fetches the first bytes of some pairs into the cache, in loops so tight that the misses overlap.
     *
     * @param pointers has theirs in every second place from {@code from} up to {@code to}
     */
    void prefetch(long[] pointers, int from, int to, int bytes) {
        int wanted = Math.min(bytes, MAX_PREFETCH_BYTES);
        for (int offset = 0; offset < wanted; offset += CACHE_LINE_BYTES) {
            touch(pointers, from, to, offset);
        }
        touch(pointers, from, to, wanted);
    }

    /** Returns the pairs in the order in which they came. */
    Run replay() {
        return new Run() {
            private int number;
            private int offset;

            @Override
            public boolean next() {
                for (; number < count; number++, offset = 0) {
                    if (offset < (number == count - 1 ? position : ends[number])) {
                        offset = PairLayout.read(pages[number], offset, key, value);
                        return true;
                    }
                }
                return false;
            }
        };
    }

    /** Gives back the pages before that of a pair, whose pairs are never read again. */
    void releaseBefore(long pointer) {
        for (int number = numberOf(pointer) - 1; number >= 0 && pages[number] != NO_PAGE; number--) {
            memory.give(pages[number]);
            pages[number] = NO_PAGE;
        }
    }

    /** Gives the pages back. */
    void clear() {
        for (int i = 0; i < count; i++) {
            memory.give(pages[i]);
            pages[i] = NO_PAGE;
        }
        count = 0;
        page = NO_PAGE;
        position = 0;
        closedBytes = 0;
    }

    private void touch(long[] pointers, int from, int to, int offset) {
        int sum = 0;
        for (int i = from; i < to; i += 2) {
            byte[] home = pageOf(pointers[i]);
            sum += home[Math.min(((int) pointers[i] & OFFSET_MASK) + offset, home.length - 1)];
        }
        touched += sum;
    }

    private byte[] pageOf(long pointer) {
        return pages[numberOf(pointer)];
    }

    private static int numberOf(long pointer) {
        return (int) (pointer >>> OFFSET_BITS) & ((1 << (POINTER_BITS - OFFSET_BITS)) - 1);
    }

    private void addPage(int minBytes) {
        if (count == pages.length) {
            pages = Arrays.copyOf(pages, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
        }
        if (count > 0) {
            ends[count - 1] = position;
        }
        closedBytes += page.length;
        // A pair larger than a page gets one of its own, with no room for a second, so offsets stay small.
        page = minBytes > memory.pageBytes() ? new byte[minBytes] : memory.takePage();
        pages[count++] = page;
        position = 0;
    }
}
