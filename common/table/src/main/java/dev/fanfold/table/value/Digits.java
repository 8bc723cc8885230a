package dev.fanfold.table.value;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.api.unstable.bytes.Bytes.LOW_BITS;

/** Reads up to eight decimal digits from the bytes of a long, without a branch on how many there are. */
public final class Digits {
    private static final long ZEROS = '0' * LOW_BITS;

    private Digits() {}

    /** Returns how many digits a word starts with. */
    public static int count(long word) {
        long values = word ^ ZEROS;
        return Long.numberOfTrailingZeros((values | (values + (0x80 - 10) * LOW_BITS)) & HIGH_BITS) >>> 3;
    }

    /** Returns the number that the first one to eight bytes of a word spell. */
    public static long value(long word, int count) {
        long digits = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
        // Each step joins neighbours: digits into pairs, pairs into fours, and those into the number.
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }
}
