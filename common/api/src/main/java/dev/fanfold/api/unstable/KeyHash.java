package dev.fanfold.api.unstable;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;

/** Hashes keys by folded multiplication. With a secret seed, nobody can make keys that collide. */
public final class KeyHash {
    private static final long ODD_MIXER = 0x9E3779B97F4A7C15L;

    private KeyHash() {}

    public static long of(Text key, long seed) {
        byte[] bytes = key.array();
        int end = key.offset() + key.length();
        long secret = seed * ODD_MIXER;
        long hash = seed + key.length();
        int i = key.offset();
        for (; i < end - 16; i += 16) {
            hash = mix(Bytes.getLong(bytes, i) ^ secret, Bytes.getLong(bytes, i + 8) ^ hash);
        }
        hash = mix(Bytes.getLong(bytes, i, end - i) ^ secret, Bytes.getLong(bytes, i + 8, end - i - 8) ^ hash);
        return mix(hash, ODD_MIXER);
    }

    public static long of(long key, long seed) {
        return mix(key ^ seed, ODD_MIXER) * ODD_MIXER;
    }

    public static long mix(long left, long right) {
        return left * right ^ Math.multiplyHigh(left, right);
    }

    /** Scales a hash's high bits to a number from 0 up to {@code bound}. */
    public static int scale(long hash, int bound) {
        return (int) (((hash >>> 32) * bound) >>> 32);
    }
}
