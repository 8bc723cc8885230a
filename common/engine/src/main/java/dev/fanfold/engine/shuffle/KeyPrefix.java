package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * Seven bytes of a key as a non-negative long that sorts as they do.
 *
 * <pre>
 * 0000 | seven bytes, big-endian, padded with zeros | how many bytes are left, at most 8 (4 bits)
 * </pre>
 */
final class KeyPrefix {
    static final int BYTES = 7;

    private KeyPrefix() {}

    /** Returns the prefix of the key's bytes from {@code depth} on. */
    static long of(Text key, int depth) {
        int left = Math.min(key.length() - depth, Long.BYTES);
        long word = Long.reverseBytes(Bytes.getLong(key.array(), key.offset() + depth, left));
        return word >>> 8 << 4 | left;
    }

    /** Returns whether the prefix reaches its key's end, so that keys with this prefix are equal. */
    static boolean isWhole(long prefix) {
        return (prefix & Long.BYTES) == 0;
    }
}
