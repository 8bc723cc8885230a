package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Text;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keys and their tallies on the way into a {@link TallyTable}, as longs. Each has a head, which is two longs for the
 * key and then the tally. A long key's bytes lie apart in the tails, padded with zeros to an even number of longs.
 *
 * <pre>
 * to 15 bytes:  bytes 0 to 7   | length + 1 (8 bits), bytes 8 to 14
 * longer:       the key's hash | 1 (1 bit), where its tail starts (31 bits), length (32 bits)
 * </pre>
 */
final class TallyBatch {
    static final int KEYS = 1024;
    static final int KEY_WORDS = 2;
    static final int MAX_KEY_BYTES = 4 << 10;

    /** Leaves of a long key's second long what does not depend on its place. */
    static final long WITHOUT_PLACE = 0x80000000FFFFFFFFL;

    private static final int MAX_SHORT_BYTES = 15;
    private static final int TAIL_WORDS = 8 << 10;

    /** For each length of a short key, which bits of its two longs are its own. */
    private static final long[] MASKS = new long[KEY_WORDS * (MAX_SHORT_BYTES + 1)];

    static {
        for (int length = 0; length <= MAX_SHORT_BYTES; length++) {
            MASKS[2 * length] = length < Long.BYTES ? (1L << Byte.SIZE * length) - 1 : -1;
            MASKS[2 * length + 1] = length < Long.BYTES ? 0 : (1L << Byte.SIZE * (length - Long.BYTES)) - 1;
        }
    }

    final long[] heads;
    final long[] tails = new long[TAIL_WORDS + tailWords(MAX_KEY_BYTES)];
    final int stride;

    /** The numbers of the keys that are long. */
    final int[] longKeys = new int[KEYS];

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long otherSeed = ThreadLocalRandom.current().nextLong();
    private int headsEnd;
    private int tailsEnd;
    private int longKeyCount;

    TallyBatch(int width) {
        stride = KEY_WORDS + width;
        heads = new long[KEYS * stride];
    }

    static boolean isLong(long second) {
        return second < 0;
    }

    static int length(long second) {
        return isLong(second) ? (int) second : (int) (second >>> 56) - 1;
    }

    static int tailStart(long second) {
        return (int) (second >>> Integer.SIZE) & Integer.MAX_VALUE;
    }

    static int tailWords(int length) {
        return (length + 15) >>> 4 << 1;
    }

    /** Returns where in the heads the next key's tally must be put before the key is added. */
    int nextTally() {
        return headsEnd + KEY_WORDS;
    }

    /** Adds a key of at most {@link #MAX_KEY_BYTES}, and returns whether the batch is now full. */
    boolean add(Text key) {
        int at = headsEnd;
        int length = key.length();
        int offset = key.offset();
        byte[] bytes = key.array();
        headsEnd = at + stride;
        if (length > MAX_SHORT_BYTES || offset > bytes.length - 2 * Long.BYTES) {
            return addWithCare(bytes, offset, length, at);
        }
        heads[at] = Bytes.getLong(bytes, offset) & MASKS[2 * length];
        heads[at + 1] = (Bytes.getLong(bytes, offset + Long.BYTES) & MASKS[2 * length + 1]) | (length + 1L) << 56;
        return headsEnd == heads.length;
    }

    int longKeyCount() {
        return longKeyCount;
    }

    /** Returns the most longs that the heads and tails of a batch take. */
    int maxWords() {
        return heads.length + tails.length;
    }

    int size() {
        return headsEnd / stride;
    }

    void clear() {
        headsEnd = 0;
        tailsEnd = 0;
        longKeyCount = 0;
    }

    /** Hashes a head, of this batch or a copy. With secret seeds, nobody can make keys that collide. */
    int hash(long first, long second) {
        // The second multiplication spreads keys that differ in a few bits, which an unlucky seed would bunch.
        long mixed = KeyHash.mix(first ^ seed, (second & ~(second >> 63)) ^ otherSeed);
        return (int) (mixed * 0x9E3779B97F4A7C15L >>> Integer.SIZE);
    }

    private boolean addWithCare(byte[] bytes, int offset, int length, int at) {
        if (length > MAX_SHORT_BYTES) {
            longKeys[longKeyCount++] = at / stride;
            heads[at + 1] = Long.MIN_VALUE | (long) tailsEnd << Integer.SIZE | length;
            heads[at] = addTail(bytes, offset, offset + length);
        } else {
            heads[at] = Bytes.getLong(bytes, offset, length);
            heads[at + 1] = Bytes.getLong(bytes, offset + Long.BYTES, length - Long.BYTES) | (length + 1L) << 56;
        }
        return headsEnd == heads.length || tailsEnd > TAIL_WORDS;
    }

    /** Copies a long key's bytes, and returns their hash. */
    private long addTail(byte[] bytes, int from, int to) {
        long[] words = tails;
        int end = tailsEnd;
        long hash = otherSeed + (to - from);
        int i = from;
        for (; to - i > 2 * Long.BYTES; i += 2 * Long.BYTES, end += 2) {
            words[end] = Bytes.getLong(bytes, i);
            words[end + 1] = Bytes.getLong(bytes, i + Long.BYTES);
            hash = KeyHash.mix(words[end] ^ seed, words[end + 1] ^ hash);
        }
        words[end] = Bytes.getLong(bytes, i, to - i);
        words[end + 1] = Bytes.getLong(bytes, i + Long.BYTES, to - i - Long.BYTES);
        tailsEnd = end + 2;
        return KeyHash.mix(words[end] ^ seed, words[end + 1] ^ hash);
    }
}
