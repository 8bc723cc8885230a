package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keys and their tallies on the way into a {@link TallyTable}. An entry, here and there, is two longs for the key and
 * then the tally:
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
    private static final int MAX_LONG_KEY_BYTES = 64 << 10;

    /** For each length of a short key, which bits of its two longs are its own. */
    private static final long[] MASKS = new long[KEY_WORDS * (MAX_SHORT_BYTES + 1)];

    static {
        for (int length = 0; length <= MAX_SHORT_BYTES; length++) {
            MASKS[2 * length] = length < Long.BYTES ? (1L << (Byte.SIZE * length)) - 1 : -1;
            MASKS[2 * length + 1] = length < Long.BYTES ? 0 : (1L << (Byte.SIZE * (length - Long.BYTES))) - 1;
        }
    }

    final long[] entries;
    final int stride;

    /** The numbers of the entries whose keys are long. */
    final int[] longNumbers = new int[KEYS];

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long otherSeed = ThreadLocalRandom.current().nextLong();
    private final TextBuilder longKeys = new TextBuilder();
    private final Text awkward = new Text();
    private int end;
    private int longCount;

    TallyBatch(int width) {
        stride = KEY_WORDS + width;
        entries = new long[KEYS * stride];
    }

    static boolean isLong(long second) {
        return second < 0;
    }

    static int shortLength(long second) {
        return (int) (second >>> 56) - 1;
    }

    /** Returns where in the entries the next key's tally must be put before the key is added. */
    int nextTally() {
        return end + KEY_WORDS;
    }

    /** Adds a key, and returns whether the batch is now full. */
    boolean add(byte[] bytes, int offset, int length) {
        int at = end;
        end = at + stride;
        if (length > MAX_SHORT_BYTES || offset > bytes.length - 2 * Long.BYTES) {
            return addWithCare(awkward.set(bytes, offset, length), at);
        }
        entries[at] = Bytes.getLong(bytes, offset) & MASKS[2 * length];
        entries[at + 1] = (Bytes.getLong(bytes, offset + Long.BYTES) & MASKS[2 * length + 1]) | (length + 1L) << 56;
        return end == entries.length;
    }

    int longCount() {
        return longCount;
    }

    /** Returns the long keys, one after another. */
    Text longKeys() {
        return longKeys.text();
    }

    static int longStart(long second) {
        return (int) (second >>> Integer.SIZE) & Integer.MAX_VALUE;
    }

    /** Points {@code key} at a long key, given its entry's second long. */
    Text longKey(long second, Text key) {
        return key.set(longKeys.text().array(), longStart(second), (int) second);
    }

    int size() {
        return end / stride;
    }

    void clear() {
        end = 0;
        longKeys.clear();
        longCount = 0;
    }

    /** Hashes the key of an entry. With secret seeds, nobody can make keys that collide. */
    int hash(long first, long second) {
        // The second multiplication spreads keys that differ in a few bits, which an unlucky seed would bunch.
        long mixed = KeyHash.mix(first ^ seed, (second & ~(second >> 63)) ^ otherSeed);
        return (int) ((mixed * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
    }

    private boolean addWithCare(Text key, int at) {
        int length = key.length();
        if (length > MAX_SHORT_BYTES) {
            longNumbers[longCount++] = at / stride;
            entries[at] = KeyHash.of(key, seed);
            entries[at + 1] = LONG_KEY | (long) longKeys.length() << Integer.SIZE | length;
            longKeys.append(key);
        } else {
            entries[at] = Bytes.getLong(key.array(), key.offset(), length);
            entries[at + 1] =
                    Bytes.getLong(key.array(), key.offset() + Long.BYTES, length - Long.BYTES) | (length + 1L) << 56;
        }
        return end == entries.length || longKeys.length() > MAX_LONG_KEY_BYTES;
    }
}
