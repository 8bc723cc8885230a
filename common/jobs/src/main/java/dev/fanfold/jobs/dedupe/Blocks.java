package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.Arrays;

/** Shuffles tuples of one or two longs many to a pair, as {@link BucketBlocks} does, but under any number of keys. */
final class Blocks {
    private static final int FIRST_TUPLES = 1 << 10;

    /** Few enough to stay in the processor's cache. */
    private static final int MAX_TUPLES = 1 << 17;

    private static final int BLOCK_TUPLES = 1 << 10;
    private static final int MEMORY_SHARE = 8;
    private static final int HELD_BYTES_PER_TUPLE = 6 * Long.BYTES;

    private final int width;
    private final int most;
    private final PairEmitter<Long, Text> out;
    private final byte[] block = new byte[BLOCK_TUPLES * 2 * Long.BYTES];
    private final Text value = new Text();

    /** Each tuple's key, and its place among the tuples. */
    private long[] entries = {};

    private long[] spare = {};
    private long[] tuples = {};
    private int end;

    Blocks(int width, Hooks hooks, PairEmitter<Long, Text> out) {
        this.width = width;
        this.out = out;
        most = (int)
                Math.max(FIRST_TUPLES, Math.min(MAX_TUPLES, hooks.memoryBytes() / MEMORY_SHARE / HELD_BYTES_PER_TUPLE));
    }

    static int longsIn(Text block) {
        return block.length() / Long.BYTES;
    }

    static long longAt(Text block, int index) {
        return Bytes.getLong(block.array(), block.offset() + index * Long.BYTES);
    }

    /** Takes a key that is not negative, and ignores a long past the width. */
    void add(long key, long first, long second) {
        if (end == 2 * most) {
            flush();
        } else if (end == entries.length) {
            entries = Arrays.copyOf(entries, 2 * Math.min(most, Math.max(FIRST_TUPLES, 8 * end)));
            tuples = Arrays.copyOf(tuples, entries.length);
            spare = new long[entries.length];
        }
        entries[end] = key;
        entries[end + 1] = end;
        tuples[end++] = first;
        tuples[end++] = second;
    }

    void flush() {
        new RadixSort(entries, spare).sort(0, end / 2);
        for (int at = 0; at < end; ) {
            long key = entries[at];
            int length = 0;
            for (int limit = Math.min(end, at + 2 * BLOCK_TUPLES); at < limit && entries[at] == key; at += 2) {
                Bytes.setLong(block, length, tuples[(int) entries[at + 1]]);
                Bytes.setLong(block, length + Long.BYTES, tuples[(int) entries[at + 1] + 1]);
                length += width * Long.BYTES;
            }
            out.emit(key, value.set(block, 0, length));
        }
        end = 0;
    }
}
