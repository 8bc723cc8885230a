package dev.fanfold.jobs.rows;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.function.ObjIntConsumer;

/**
 * Shuffles small records many to a pair, since a pair costs ten times what copying one does. Each of a fixed number of
 * buckets fills a block of its own, and its records stay in order.
 */
public final class BucketBlocks {
    public static final int BITS = 11;
    public static final int BUCKETS = 1 << BITS;

    /** All blocks together stay in the processor's cache. */
    private static final int MAX_BLOCK_BYTES = 4 << 10;

    private static final int MIN_BLOCK_BYTES = 64;
    private static final int MEMORY_SHARE = 8;

    /** Keeps the blocks' ends from meeting in the same sets of the cache. */
    private static final int STAGGER_BYTES = 64;

    private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;

    private final ObjIntConsumer<Text> out;
    private final int blockBytes;
    private final byte[] bytes;
    private final int[] lengths = new int[BUCKETS];
    private final TextBuilder alone = new TextBuilder();
    private final Text block = new Text();

    /** {@code out} borrows each block, and is told its bucket. */
    public BucketBlocks(long memoryBytes, ObjIntConsumer<Text> out) {
        this.out = out;
        blockBytes = (int) Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, memoryBytes / MEMORY_SHARE / BUCKETS));
        bytes = new byte[BUCKETS * (blockBytes + STAGGER_BYTES)];
    }

    /** Passes on the keys and rows of a block of {@linkplain #add(int, long, Text) those}. A key's bytes sort as it does. */
    public static void readRows(Text block, PairEmitter<Text, Text> rows) {
        Text key = new Text();
        Text row = new Text();
        for (int at = 0; at < block.length(); at += HEAD_BYTES + row.length()) {
            int length = (int) Bytes.getLong(block.array(), block.offset() + at + Long.BYTES, Integer.BYTES);
            rows.emit(key.set(block, at, at + Long.BYTES), row.set(block, at + HEAD_BYTES, at + HEAD_BYTES + length));
        }
    }

    /** Adds the first so many of three longs. */
    public void add(int bucket, int width, long first, long second, long third) {
        int at = reserve(bucket, width * Long.BYTES);
        Bytes.setLong(bytes, at, first);
        Bytes.setLong(bytes, at + Long.BYTES, second);
        Bytes.setLong(bytes, at + 2 * Long.BYTES, third);
    }

    /** Adds a row under an unsigned key. */
    public void add(int bucket, long key, Text row) {
        boolean fits = row.length() <= blockBytes - HEAD_BYTES;
        int at = reserve(bucket, fits ? HEAD_BYTES + row.length() : blockBytes);
        Bytes.setLong(bytes, at, Long.reverseBytes(key));
        Bytes.setLong(bytes, at + Long.BYTES, row.length());
        if (fits) {
            System.arraycopy(row.array(), row.offset(), bytes, at + HEAD_BYTES, row.length());
        } else {
            out.accept(alone.clear().append(bytes, at, HEAD_BYTES).append(row).text(), bucket);
            lengths[bucket] = 0;
        }
    }

    public void flush() {
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            flush(bucket);
        }
    }

    private int reserve(int bucket, int size) {
        if (lengths[bucket] > blockBytes - size) {
            flush(bucket);
        }
        int at = startOf(bucket) + lengths[bucket];
        lengths[bucket] += size;
        return at;
    }

    private void flush(int bucket) {
        if (lengths[bucket] > 0) {
            out.accept(block.set(bytes, startOf(bucket), lengths[bucket]), bucket);
            lengths[bucket] = 0;
        }
    }

    private int startOf(int bucket) {
        return bucket * (blockBytes + STAGGER_BYTES);
    }
}
