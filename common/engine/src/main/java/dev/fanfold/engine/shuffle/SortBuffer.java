package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Pairs in memory, and an entry of two longs for each that is sorted in its place.
 *
 * <pre>
 * key prefix | partition (20 bits), pointer (44 bits)
 * </pre>
 */
final class SortBuffer {
    /** An entry, and its place in the sort's spare array. */
    private static final int BYTES_PER_ENTRY = 4 * Long.BYTES;

    private static final int PREFETCH_ENTRIES = 128;

    private final Memory memory;
    private final long budgetBytes;
    private final Partitioning partitioning;
    private final @Nullable ToIntFunction<Text> partitionOf;
    private final Pages pages;
    private long[] entries = {};
    private int count;
    private int[] partitionEnds = {};

    SortBuffer(Memory memory, long budgetBytes, Partitioning partitioning) {
        this.memory = memory;
        this.budgetBytes = budgetBytes;
        this.partitioning = partitioning;
        this.partitionOf = partitioning instanceof Partitioning.Computed computed ? computed.partitionOf() : null;
        this.pages = new Pages(memory);
    }

    /** Copies a pair unless that would pass the budget. An empty buffer takes any pair. */
    boolean tryAppend(Text key, Text value) {
        if (count > 0 && usedBytes() + PairLayout.maxSize(key, value) > budgetBytes) {
            return false;
        }
        if (2 * count + 2 > entries.length) {
            grow();
        }
        long partition = partitionOf == null ? 0 : partitionOf.applyAsInt(key);
        entries[2 * count] = KeyPrefix.of(key, 0);
        entries[2 * count + 1] = partition << Pages.POINTER_BITS | pages.append(key, value);
        count++;
        return true;
    }

    /** Orders the pairs by partition, key and arrival. */
    void sort(Runnable pulse) {
        long[] spare = memory.takeLongs(2 * count + count / 8);
        RadixSort radix = new RadixSort(entries, spare);
        KeySort keys = new KeySort(entries, pages, radix);
        if (partitioning instanceof Partitioning.Ranges ranges) {
            keys.sort(0, count);
            partitionEnds = new int[ranges.count()];
            for (int i = 0; i < partitionEnds.length; i++) {
                partitionEnds[i] = i < ranges.boundaries().size()
                        ? countBelow(ranges.boundaries().get(i))
                        : count;
            }
        } else {
            int mask = 2 * Integer.highestOneBit(partitioning.count()) - 1;
            partitionEnds = radix.distribute(0, count, 1, Pages.POINTER_BITS, mask, new int[mask + 1]);
            for (int i = 0; i < partitioning.count(); i++) {
                pulse.run();
                keys.sort(startOf(i), partitionEnds[i]);
            }
        }
        memory.give(spare);
    }

    /** Returns one partition of the sorted buffer. */
    Run open(int partition) {
        return new SortedRun(startOf(partition), partitionEnds[partition]);
    }

    void clear() {
        pages.clear();
        count = 0;
    }

    void release() {
        clear();
        memory.give(entries);
        entries = new long[0];
    }

    private long usedBytes() {
        return pages.bytes() + (long) BYTES_PER_ENTRY * count;
    }

    private int startOf(int partition) {
        return partition == 0 ? 0 : partitionEnds[partition - 1];
    }

    /** Doubles the entries, but not far past what the budget will hold of pairs like those so far. */
    private void grow() {
        long fitting = count == 0 ? 0 : (long) (1.125 * count * budgetBytes / usedBytes());
        long[] larger = memory.takeLongs(2 * (int) (Math.max(count, Math.min(2L * count, fitting)) + 256));
        System.arraycopy(entries, 0, larger, 0, 2 * count);
        entries = larger;
    }

    private int countBelow(Text boundary) {
        Text key = new Text();
        Text value = new Text();
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            pages.read(entries[2 * middle + 1], key, value);
            if (key.compareTo(boundary) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private final class SortedRun extends Run {
        private final int end;
        private final int usualBytes = (int) (pages.bytes() / Math.max(1, count));
        private int next;
        private int fetchedTo;

        SortedRun(int from, int to) {
            next = from;
            fetchedTo = from;
            end = to;
        }

        @Override
        public boolean next() {
            if (next == fetchedTo && !prefetch()) {
                return false;
            }
            pages.read(entries[2 * next++ + 1], key, value);
            return true;
        }

        /** Sorted pairs lie all over the pages. */
        private boolean prefetch() {
            fetchedTo = Math.min(end, next + PREFETCH_ENTRIES);
            pages.prefetch(entries, 2 * next + 1, 2 * fetchedTo, usualBytes);
            return next < end;
        }
    }
}
