package dev.fanfold.jobs.groupby;

import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * An exact decimal sum of up to 25 digits in two longs, with how many rows had a value and how many had none.
 *
 * <pre>
 * first    the low 64 bits of the digits
 * second   their high 22 bits | values 24 | blanks 12 | scale 6
 * </pre>
 *
 * Each part of the second long has room to spare, and a sum that has used it takes no more. So adding never carries
 * from one part into the next, and one addition serves them all.
 */
final class Sum {
    static final int WIDTH = 2;

    private static final long SCALE_MASK = 0x3F;
    private static final int BLANKS_SHIFT = 6;
    private static final int VALUES_SHIFT = 18;
    private static final int HIGH_SHIFT = 42;
    private static final long COUNTS = (1L << HIGH_SHIFT) - (1L << BLANKS_SHIFT);
    private static final long FULL_COUNTS = 1L << (VALUES_SHIFT - 1) | 1L << (HIGH_SHIFT - 1);
    private static final double MAX_RESCALED = 0x1p83;

    private Sum() {}

    static void set(long[] tally, int at, long digits, int scale) {
        tally[at] = digits;
        tally[at + 1] = digits >> 63 << HIGH_SHIFT | 1L << VALUES_SHIFT | scale;
    }

    static void setBlank(long[] tally, int at) {
        tally[at] = 0;
        tally[at + 1] = 1L << BLANKS_SHIFT;
    }

    /** Returns whether two sums have one scale and room for each other, as {@link #add} needs. */
    static boolean canAdd(long[] into, int intoAt, long[] next, int nextAt) {
        long one = into[intoAt + 1];
        long other = next[nextAt + 1];
        // The top bits of a small number of either sign are all alike.
        long large = ((one ^ one << 1) | (other ^ other << 1)) & Long.MIN_VALUE;
        return (((one ^ other) & SCALE_MASK) | ((one | other) & FULL_COUNTS) | large) == 0;
    }

    static void add(long[] into, int intoAt, long[] next, int nextAt) {
        long one = into[intoAt];
        long other = next[nextAt];
        long low = one + other;
        long carry = ((one & other) | ((one | other) & ~low)) >>> 63;
        into[intoAt] = low;
        into[intoAt + 1] += (next[nextAt + 1] & ~SCALE_MASK) + (carry << HIGH_SHIFT);
    }

    /** Gives a sum at least so many decimals, if its digits then fit. Either way its value stays the same. */
    static void rescale(long[] tally, int at, int scale) {
        for (int step; (step = Math.min(Type.COMPACT_DIGITS, scale - scale(tally, at))) > 0; ) {
            long factor = Decimals.powerOfTen(step);
            long low = tally[at];
            long high = high(tally, at);
            if (Math.abs((high - (low >> 63)) * 0x1p64 + (double) low) * (double) factor > MAX_RESCALED) {
                return;
            }
            high = high * factor + Math.multiplyHigh(low, factor) + (low >> 63 & factor);
            tally[at] = low * factor;
            tally[at + 1] = high << HIGH_SHIFT | (tally[at + 1] & COUNTS) | (scale(tally, at) + step);
        }
    }

    static int scale(long[] tally, int at) {
        return (int) (tally[at + 1] & SCALE_MASK);
    }

    static long values(long[] tally, int at) {
        return (tally[at + 1] & COUNTS) >> VALUES_SHIFT;
    }

    static long rows(long[] tally, int at) {
        return values(tally, at) + ((tally[at + 1] & ((1L << VALUES_SHIFT) - 1)) >> BLANKS_SHIFT);
    }

    /** Returns whether the first long holds all the digits. */
    static boolean fitsLong(long[] tally, int at) {
        return high(tally, at) == tally[at] >> 63;
    }

    static BigDecimal toDecimal(long[] tally, int at) {
        long low = tally[at];
        if (fitsLong(tally, at)) {
            return BigDecimal.valueOf(low, scale(tally, at));
        }
        BigInteger high = BigInteger.valueOf(high(tally, at) - (low >> 63));
        return new BigDecimal(high.shiftLeft(Long.SIZE).add(BigInteger.valueOf(low)), scale(tally, at));
    }

    static long high(long[] tally, int at) {
        return tally[at + 1] >> HIGH_SHIFT;
    }
}
