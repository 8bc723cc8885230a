package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keys on the way into a {@link TallyTable}. A key, here and there, is two longs:
 *
 * <pre>
 * to 15 bytes:  bytes 0 to 7   | length + 1 (8 bits), bytes 8 to 14
 * longer:       the key's hash | 1 (1 bit), where its bytes are
 * </pre>
 *
 * Here that is their start (31 bits) and length (32 bits), and in the table a pointer into its pages.
 */
final class TallyBatch {
    static final int KEYS = 1024;
    static final int KEY_WORDS = 2;
    static final long LONG_KEY = Long.MIN_VALUE;
    private static final int MAX_SHORT_BYTES = 15;
    private static final int MAX_COPIED_BYTES = 64 << 10;

    /** For each length of a short key, which bits of its two longs are its own. */
    private static final long[] MASKS = new long[KEY_WORDS * (MAX_SHORT_BYTES + 1)];

    static {
        for (int length = 0; length <= MAX_SHORT_BYTES; length++) {
            MASKS[2 * length] = length < Long.BYTES ? (1L << (Byte.SIZE * length)) - 1 : -1;
            MASKS[2 * length + 1] = length < Long.BYTES ? 0 : (1L << (Byte.SIZE * (length - Long.BYTES))) - 1;
        }
    }

    final long[] keys = new long[KEYS * KEY_WORDS];

    /** The numbers of the keys that are long. */
    final int[] longNumbers = new int[KEYS];

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long otherSeed = ThreadLocalRandom.current().nextLong();
    private final TextBuilder copied = new TextBuilder();
    private final Text awkward = new Text();
    private byte[] longBytes = {};
    private int size;
    private int longCount;
    private long longTotal;

    static boolean isLong(long second) {
        return second < 0;
    }

    static int shortLength(long second) {
        return (int) (second >>> 56) - 1;
    }

    static int longStart(long second) {
        return (int) (second >>> Integer.SIZE) & Integer.MAX_VALUE;
    }

    /** Copies a key, and returns whether the batch is now full. */
    boolean add(byte[] bytes, int offset, int length) {
        int number = size++;
        if (trySetShort(number, bytes, offset, length)) {
            return size == KEYS;
        }
        if (length > MAX_SHORT_BYTES) {
            int start = copied.length();
            setWithCare(number, copied.append(bytes, offset, length).text().array(), start, length);
        } else {
            setWithCare(number, bytes, offset, length);
        }
        return size == KEYS || copied.length() > MAX_COPIED_BYTES;
    }

    /** Fills an empty batch with keys, and borrows their bytes. */
    void load(byte[] bytes, int[] starts, int[] ends, int from, int count) {
        for (int i = 0; i < count; i++) {
            int start = starts[from + i];
            int length = ends[from + i] - start;
            if (!trySetShort(i, bytes, start, length)) {
                setWithCare(i, bytes, start, length);
            }
        }
        size = count;
    }

    int size() {
        return size;
    }

    int longCount() {
        return longCount;
    }

    int meanLongLength() {
        return (int) (longTotal / Math.max(1, longCount));
    }

    /** Returns the array of the long keys. */
    byte[] longBytes() {
        return longBytes;
    }

    /** Points {@code key} at a long key, given its second long. */
    Text longKey(long second, Text key) {
        return key.set(longBytes, longStart(second), (int) second);
    }

    void clear() {
        size = 0;
        copied.clear();
        longCount = 0;
        longTotal = 0;
    }

    /** With secret seeds, nobody can make keys that collide. */
    int hash(long first, long second) {
        // The second multiplication spreads keys that differ in a few bits, which an unlucky seed would bunch.
        long mixed = KeyHash.mix(first ^ seed, (second & ~(second >> 63)) ^ otherSeed);
        return (int) ((mixed * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
    }

    private boolean trySetShort(int number, byte[] bytes, int start, int length) {
        if (length > MAX_SHORT_BYTES || start > bytes.length - 2 * Long.BYTES) {
            return false;
        }
        int masks = 2 * (length & MAX_SHORT_BYTES);
        keys[2 * number] = Bytes.getLong(bytes, start) & MASKS[masks];
        keys[2 * number + 1] = (Bytes.getLong(bytes, start + Long.BYTES) & MASKS[masks + 1]) | (length + 1L) << 56;
        return true;
    }

    private void setWithCare(int number, byte[] bytes, int start, int length) {
        if (length > MAX_SHORT_BYTES) {
            longNumbers[longCount++] = number;
            longBytes = bytes;
            longTotal += length;
            keys[2 * number] = KeyHash.of(awkward.set(bytes, start, length), seed);
            keys[2 * number + 1] = LONG_KEY | (long) start << Integer.SIZE | length;
        } else {
            keys[2 * number] = Bytes.getLong(bytes, start, length);
            keys[2 * number + 1] = Bytes.getLong(bytes, start + Long.BYTES, length - Long.BYTES) | (length + 1L) << 56;
        }
    }
}
