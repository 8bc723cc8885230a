package dev.fanfold.table.value;

import dev.fanfold.api.TextBuilder;

/** Decimals that are held as digits in a long and a scale. */
public final class Decimals {
    private static final long[] POWERS_OF_TEN = new long[Type.COMPACT_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private Decimals() {}

    /** Takes an exponent from 0 to {@link Type#COMPACT_DIGITS}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Returns how many digits a number has that is not negative; none for zero. */
    public static int digitCount(long number) {
        // 1233 / 4096 is just under the logarithm of 2.
        int guess = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        return guess + (number >= POWERS_OF_TEN[guess] ? 1 : 0);
    }

    /** Appends a number of up to {@link Type#COMPACT_DIGITS} digits with all its decimals. */
    public static void append(long digits, int scale, TextBuilder out) {
        if (scale == 0) {
            out.append(digits);
            return;
        }
        if (digits < 0) {
            out.appendByte('-');
        }
        // Moving the decimals on by one costs less than dividing.
        appendPadded(Math.abs(digits), scale + 1, out);
        byte[] bytes = out.appendByte(0).text().array();
        int point = out.length() - 1 - scale;
        for (int at = point + scale; at > point; at--) {
            bytes[at] = bytes[at - 1];
        }
        bytes[point] = '.';
    }

    /** Appends a number that is not negative, after as many zeros as fill a width. */
    public static void appendPadded(long number, int width, TextBuilder out) {
        for (int zeros = width - Math.max(1, digitCount(number)); zeros > 0; zeros--) {
            out.appendByte('0');
        }
        out.append(number);
    }
}
