package dev.fanfold.jobs.groupby;

import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;

/**
 * The least of some decimals in two longs: its digits, and its scale plus one, or 0 if there were none. A maximum is
 * the least of the negated values.
 */
final class Least {
    static final int WIDTH = 2;

    private Least() {}

    static void set(long[] tally, int at, long digits, int scale) {
        tally[at] = digits;
        tally[at + 1] = scale + 1L;
    }

    static boolean isBlank(long[] tally, int at) {
        return scale(tally, at) < 0;
    }

    static int scale(long[] tally, int at) {
        return (int) tally[at + 1] - 1;
    }

    /** Returns whether a value of the same scale, or the lack of one, changes nothing. So it is for nearly every row. */
    static boolean plainlyStands(long[] tally, int at, long digits, int scale) {
        return scale(tally, at) == scale && tally[at] <= digits;
    }

    static void keepLesser(long[] into, int intoAt, long[] next, int nextAt) {
        if (!isBlank(next, nextAt)) {
            keepLesser(into, intoAt, next[nextAt], scale(next, nextAt));
        }
    }

    static void keepLesser(long[] tally, int at, long digits, int scale) {
        if (scale(tally, at) == scale) {
            tally[at] = Math.min(tally[at], digits);
        } else if (isBlank(tally, at) || compare(digits, tally[at], scale(tally, at) - scale) < 0) {
            set(tally, at, digits, scale);
        }
    }

    static BigDecimal toDecimal(long[] tally, int at) {
        return BigDecimal.valueOf(tally[at], scale(tally, at));
    }

    /** Compares {@code one} times ten to a power with {@code other}. */
    private static int compare(long one, long other, int power) {
        if (power < 0) {
            return -compare(other, one, -power);
        }
        long factor = Decimals.powerOfTen(Math.min(power, Type.COMPACT_DIGITS));
        long product = one * factor;
        boolean overflows = power > Type.COMPACT_DIGITS || Math.multiplyHigh(one, factor) != product >> 63;
        return overflows && one != 0 ? Long.signum(one) : Long.compare(product, other);
    }
}
