package dev.fanfold.jobs.groupby;

import dev.fanfold.api.TextBuilder;

/** Writes decimals that are held in longs, without an exponent, trailing zeros or any allocation. */
final class DecimalWriter {
    /** How many more decimals than its sum a mean is rounded to. */
    static final int MEAN_DECIMALS = 12;

    /** Keeps a remainder with {@link #MEAN_DECIMALS} zeros after it inside a long. */
    static final long MAX_DIVISOR = 9_000_000;

    private static final int WIDE_TAIL_DIGITS = 9;
    private static final long WIDE_TAIL = 1_000_000_000;
    private static final long MEAN_TAIL = 1_000_000_000_000L;

    /** Is filled from its end. */
    private final byte[] text = new byte[128];

    /** Appends a number of under 90 bits, given as two's complement. */
    void append(long high, long low, int scale, TextBuilder out) {
        if (scale == 0 && high == low >> 63) {
            out.append(low);
            return;
        }
        boolean negative = high < 0;
        long lowBits = negative ? -low : low;
        long highBits = negative ? ~high + (low == 0 ? 1 : 0) : high;
        if (highBits == 0 && lowBits >= 0) {
            write(negative, lowBits, 0, 0, scale, out);
            return;
        }
        // Long division in two steps, of which the second takes the lowest 32 bits.
        long upper = (highBits << 32) | (lowBits >>> 32);
        long lower = ((upper % WIDE_TAIL) << 32) | (lowBits & 0xFFFFFFFFL);
        write(
                negative,
                ((upper / WIDE_TAIL) << 32) + lower / WIDE_TAIL,
                lower % WIDE_TAIL,
                WIDE_TAIL_DIGITS,
                scale,
                out);
    }

    /** Appends a sum divided by a count, rounded half to even. The sum must not be the smallest long. */
    void appendMean(long digits, int scale, long count, TextBuilder out) {
        long sum = Math.abs(digits);
        int decimals = scale;
        for (; decimals > 0 && sum % 10 == 0; decimals--) {
            sum /= 10;
        }
        long rest = sum % count * MEAN_TAIL;
        long tail = rest / count;
        // With so small a count, rounding up cannot carry out of the tail.
        tail += 2 * (rest % count) + (tail & 1) > count ? 1 : 0;
        write(digits < 0, sum / count, tail, MEAN_DECIMALS, decimals + MEAN_DECIMALS, out);
    }

    /** Writes the number whose digits are those of {@code head} and then {@code tailDigits} of {@code tail}. */
    private void write(boolean negative, long head, long tail, int tailDigits, int scale, TextBuilder out) {
        int at = text.length;
        long rest = tail;
        int place = 0;
        do {
            rest = place == tailDigits ? head : rest;
            if (place == scale && at < text.length) {
                text[--at] = '.';
            }
            if (place >= scale || at < text.length || rest % 10 != 0) {
                text[--at] = (byte) ('0' + rest % 10);
            }
            rest /= 10;
            place++;
        } while (rest != 0 || place <= scale || (place <= tailDigits && head != 0));
        if (negative) {
            text[--at] = '-';
        }
        out.append(text, at, text.length - at);
    }
}
