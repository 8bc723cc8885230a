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

    /** Makes the sum of one row. A negative scale says that it has no value. */
    static void set(long[] tally, int at, long digits, int scale) {
        if (scale < 0) {
            setBlank(tally, at);
            return;
        }
        tally[at] = digits;
        tally[at + 1] = digits >> 63 << HIGH_SHIFT | 1L << VALUES_SHIFT | scale;
    }

    /** Adds a value if the sum has its scale and room for it. */
    static boolean tryAddAlike(long[] tally, int at, long digits, int scale) {
        long second = tally[at + 1];
        if (((second & (SCALE_MASK | FULL_COUNTS)) | largeness(second)) != scale) {
            return false;
        }
        long held = tally[at];
        tally[at] = held + digits;
        tally[at + 1] = second + (1L << VALUES_SHIFT) + ((carry(held, digits) + (digits >> 63)) << HIGH_SHIFT);
        return true;
    }

    /** Adds a row, given as for {@link #set}, if the sum has room for it. The sum may gain decimals even if not. */
    static boolean tryAdd(long[] tally, int at, long digits, int scale) {
        if (scale < 0) {
            boolean room = (tally[at + 1] & FULL_COUNTS) == 0;
            tally[at + 1] += room ? 1L << BLANKS_SHIFT : 0;
            return room;
        }
        rescale(tally, at, scale);
        int missing = scale(tally, at) - scale;
        if (missing < 0 || missing > Type.COMPACT_DIGITS) {
            return false;
        }
        long factor = Decimals.powerOfTen(missing);
        long scaled = digits * factor;
        return Math.multiplyHigh(digits, factor) == scaled >> 63 && tryAddAlike(tally, at, scaled, scale + missing);
    }

    static void setBlank(long[] tally, int at) {
        tally[at] = 0;
        tally[at + 1] = 1L << BLANKS_SHIFT;
    }

    /** Returns whether two sums have one scale and room for each other, as {@link #add} needs. */
    static boolean canAdd(long[] into, int intoAt, long[] next, int nextAt) {
        long one = into[intoAt + 1];
        long other = next[nextAt + 1];
        long large = largeness(one) | largeness(other);
        return (((one ^ other) & SCALE_MASK) | ((one | other) & FULL_COUNTS) | large) == 0;
    }

    static void add(long[] into, int intoAt, long[] next, int nextAt) {
        into[intoAt + 1] += (next[nextAt + 1] & ~SCALE_MASK) + (carry(into[intoAt], next[nextAt]) << HIGH_SHIFT);
        into[intoAt] += next[nextAt];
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

    /** Returns 0 for a sum that is far from overflowing, since the top bits of a small number of either sign are all alike. */
    private static long largeness(long second) {
        return (second ^ second << 1) & Long.MIN_VALUE;
    }

    private static long carry(long one, long other) {
        return ((one & other) | ((one | other) & ~(one + other))) >>> 63;
    }
}
