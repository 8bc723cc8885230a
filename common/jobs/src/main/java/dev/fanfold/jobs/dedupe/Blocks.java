package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.Arrays;

/**
 * Shuffles tuples of up to three longs, many to a pair, since a pair costs ten times what a tuple does. One key's tuples
 * stay in order.
 */
final class Blocks {
    private static final int FIRST_TUPLES = 1 << 10;

    /** Few enough to stay in the processor's cache. */
    private static final int MAX_TUPLES = 1 << 17;

    private static final int BLOCK_TUPLES = 1 << 10;
    private static final int MEMORY_SHARE = 8;

    private final int width;
    private final int most;
    private final PairEmitter<Long, Text> out;
    private final byte[] block;
    private final Text value = new Text();

    /** Each tuple's key and number. */
    private long[] entries = {};

    private long[] spare = {};
    private long[] tuples = {};
    private int count;

    Blocks(int width, Hooks hooks, PairEmitter<Long, Text> out) {
        this.width = width;
        this.out = out;
        most = (int) Math.max(
                FIRST_TUPLES, Math.min(MAX_TUPLES, hooks.memoryBytes() / MEMORY_SHARE / Long.BYTES / (4 + width)));
        block = new byte[BLOCK_TUPLES * width * Long.BYTES];
    }

    static int longsIn(Text block) {
        return block.length() / Long.BYTES;
    }

    static long longAt(Text block, int index) {
        return Bytes.getLong(block.array(), block.offset() + index * Long.BYTES);
    }

    /** Takes a key that is not negative, and ignores the longs past the width. */
    void add(long key, long first, long second, long third) {
        if (2 * count == entries.length) {
            makeRoom();
        }
        entries[2 * count] = key;
        entries[2 * count + 1] = count;
        int at = width * count++;
        tuples[at] = first;
        tuples[at + 1] = second;
        tuples[at + 2] = third;
    }

    void flush() {
        spare = spare.length < entries.length ? new long[entries.length] : spare;
        new RadixSort(entries, spare).sort(0, count);
        for (int from = 0, to; from < count; from = to) {
            to = gather(from, Math.min(count, from + BLOCK_TUPLES));
            out.emit(entries[2 * from], value.set(block, 0, (to - from) * width * Long.BYTES));
        }
        count = 0;
    }

    /** Copies tuples into the block for as long as they have one key, and returns where it stopped. */
    private int gather(int from, int limit) {
        long key = entries[2 * from];
        int i = from;
        for (int at = 0; i < limit && entries[2 * i] == key; i++, at += width * Long.BYTES) {
            int tuple = width * (int) entries[2 * i + 1];
            Bytes.setLong(block, at, tuples[tuple]);
            if (width > 1) {
                Bytes.setLong(block, at + Long.BYTES, tuples[tuple + 1]);
            }
            if (width > 2) {
                Bytes.setLong(block, at + 2 * Long.BYTES, tuples[tuple + 2]);
            }
        }
        return i;
    }

    private void makeRoom() {
        if (count == most) {
            flush();
            return;
        }
        int capacity = Math.min(most, Math.max(FIRST_TUPLES, 16 * count));
        entries = Arrays.copyOf(entries, 2 * capacity);
        tuples = Arrays.copyOf(tuples, width * capacity + 2);
    }
}
