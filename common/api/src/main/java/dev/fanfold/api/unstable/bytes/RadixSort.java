package dev.fanfold.api.unstable.bytes;

import java.util.Arrays;

/** A stable most-significant-digit radix sort of (non-negative sort word, payload) entries, two longs each. */
public final class RadixSort {
    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_DIGIT_BITS = 15;

    /** One array of counts for each level of the recursion. */
    private final int[][] counts = new int[Long.SIZE][];

    private final long[] entries;
    private final long[] spare;

    /** The spare array has room for the same entries. */
    public RadixSort(long[] entries, long[] spare) {
        this.entries = entries;
        this.spare = spare;
    }

    /** Sorts the entries numbered {@code from} up to {@code to}. */
    public void sort(int from, int to) {
        sort(from, to, 0);
    }

    /**
     * Orders the entries by a digit of one of their two words, and returns where each digit's entries end.
     *
     * @param ends has at least {@code mask + 1} places
     */
    public int[] distribute(int from, int to, int word, int shift, int mask, int[] ends) {
        long[] source = entries;
        long[] target = spare;
        Arrays.fill(ends, 0, mask + 1, 0);
        for (int i = 2 * from; i < 2 * to; i += 2) {
            ends[(int) (source[i + word] >>> shift) & mask]++;
        }
        for (int digit = 0, start = from; digit <= mask; digit++) {
            int count = ends[digit];
            ends[digit] = start;
            start += count;
        }
        for (int i = 2 * from; i < 2 * to; i += 2) {
            int place = 2 * ends[(int) (source[i + word] >>> shift) & mask]++;
            target[place] = source[i];
            target[place + 1] = source[i + 1];
        }
        System.arraycopy(target, 2 * from, source, 2 * from, 2 * (to - from));
        return ends;
    }

    private void sort(int from, int to, int level) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(from, to);
            return;
        }
        // The digit starts at the highest bit in which the words differ, so shared bytes cost nothing.
        int differingBits = Long.SIZE - Long.numberOfLeadingZeros(differences(from, to));
        if (differingBits == 0) {
            return;
        }
        int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
        int digitBits = Math.min(differingBits, Math.min(sizeBits, MAX_DIGIT_BITS));
        int mask = (1 << digitBits) - 1;
        if (counts[level] == null || counts[level].length <= mask) {
            counts[level] = new int[mask + 1];
        }
        int[] ends = distribute(from, to, 0, differingBits - digitBits, mask, counts[level]);
        if (digitBits < differingBits) {
            sortBuckets(from, ends, mask, level + 1);
        }
    }

    /** Neighbouring small buckets share one insertion sort, which moves nothing across their edges. */
    private void sortBuckets(int from, int[] ends, int mask, int level) {
        int smallFrom = from;
        int start = from;
        for (int digit = 0; digit <= mask; digit++) {
            int end = ends[digit];
            if (end - start > INSERTION_LIMIT) {
                insertionSort(smallFrom, start);
                sort(start, end, level);
                smallFrom = end;
            }
            start = end;
        }
        insertionSort(smallFrom, start);
    }

    private long differences(int from, int to) {
        long first = entries[2 * from];
        long differences = 0;
        for (int i = 2 * from; i < 2 * to; i += 2) {
            differences |= entries[i] ^ first;
        }
        return differences;
    }

    private void insertionSort(int from, int to) {
        long[] array = entries;
        for (int i = 2 * from + 2; i < 2 * to; i += 2) {
            long word = array[i];
            long payload = array[i + 1];
            int place = i;
            for (; place > 2 * from && array[place - 2] > word; place -= 2) {
                array[place] = array[place - 2];
                array[place + 1] = array[place - 1];
            }
            array[place] = word;
            array[place + 1] = payload;
        }
    }
}
