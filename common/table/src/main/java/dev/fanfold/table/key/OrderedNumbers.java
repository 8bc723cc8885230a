package dev.fanfold.table.key;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Bytes for numbers that sort as the numbers do, are equal for {@code 1.0} and {@code 1}, and say where they end.
 *
 * <pre>
 * 80            zero
 * 82..F2        how many digits come before the point, from -56 to 56; or 81 or F3, and then two bytes for more
 * then pairs    of digits, each as twice its value, plus one unless it is the last
 * </pre>
 *
 * A negative number is its magnitude inverted. No number starts with FF, even when it is inverted.
 */
public final class OrderedNumbers {
    private static final int ZERO = 0x80;
    private static final int FEW_DIGITS = 0x81;
    private static final int NO_DIGITS = 0xBA;
    private static final int MANY_DIGITS = 0xF3;
    private static final int INFINITY = 0xF8;
    private static final int NOT_A_NUMBER = 0xF9;
    private static final int SHORT_RANGE = 56;
    private static final int LONG_BIAS = 0x8000;

    private static final long SIXTEEN_DIGITS = 10_000_000_000_000_000L;
    private static final long EIGHT_DIGITS = 100_000_000;

    private final byte[] pairs = new byte[2 * Long.BYTES];

    public OrderedNumbers() {}

    /** Takes a number that is neither empty nor invalid. */
    public void append(Numbers numbers, int index, TextBuilder out) {
        int scale = numbers.scales()[index];
        if (scale >= 0) {
            append(numbers.digits()[index], scale, out);
        } else {
            append(requireNonNull(numbers.get(index)), out);
        }
    }

    /** Takes up to 18 digits. */
    public void append(long digits, int scale, TextBuilder out) {
        if (digits == 0) {
            out.appendByte(ZERO);
            return;
        }
        int start = out.length();
        long tail = tailOf(digits);
        appendExponent(Decimals.digitCount(Math.abs(digits)) - scale, out);
        pairs[0] = (byte) (2 * (widened(digits) / SIXTEEN_DIGITS) + (tail == 0 ? 0 : 1));
        Bytes.setLong(pairs, 1, tail);
        out.append(pairs, 0, 1 + lengthOf(tail));
        if (digits < 0) {
            out.invert(start);
        }
    }

    /** Returns the tail of a number's magnitude as the bytes of a long, which is 0 if there is none. */
    public static long tailOf(long digits) {
        long rest = widened(digits) % SIXTEEN_DIGITS;
        long pairs = pairsOf(rest / EIGHT_DIGITS) | pairsOf(rest % EIGHT_DIGITS) << Integer.SIZE;
        return pairs << 1 | Bytes.LOW_BITS >>> Byte.SIZE >>> (Long.numberOfLeadingZeros(pairs | 1) & -Byte.SIZE);
    }

    public static int lengthOf(long tail) {
        return Long.BYTES - (Long.numberOfLeadingZeros(tail) >>> 3);
    }

    /** Returns whether numbers of a scale have a head of two bytes. */
    public static boolean hasShortHead(int scale) {
        return scale >= 0 && scale <= SHORT_RANGE;
    }

    /** Returns the {@linkplain #hasShortHead short} head of a number that has a tail, its first byte the higher. */
    public static char headOf(long digits, int scale) {
        int exponent = NO_DIGITS + Decimals.digitCount(Math.abs(digits)) - scale;
        return (char) ((exponent << Byte.SIZE | (2 * (widened(digits) / SIXTEEN_DIGITS) + 1)) ^ digits >> 63);
    }

    /** Returns the magnitude with as many zeros after it as make 18 digits. */
    private static long widened(long digits) {
        long magnitude = Math.abs(digits);
        return magnitude * Decimals.powerOfTen(Type.COMPACT_DIGITS - Decimals.digitCount(magnitude));
    }

    /** Returns the four pairs of eight digits as bytes. It divides both halves by 100 at once, by multiplying. */
    private static long pairsOf(long number) {
        long fours = (number / 10_000) | (number % 10_000) << Integer.SIZE;
        long hundreds = (fours * 10_486) >>> 20 & 0x0000007F0000007FL;
        long apart = hundreds | (fours - 100 * hundreds) << Byte.SIZE;
        return (apart | apart >>> Short.SIZE) & 0xFFFFFFFFL;
    }

    public void append(BigDecimal number, TextBuilder out) {
        if (number.signum() == 0) {
            out.appendByte(ZERO);
            return;
        }
        int start = out.length();
        BigDecimal magnitude = number.abs().stripTrailingZeros();
        appendExponent(magnitude.precision() - magnitude.scale(), out);
        String digits = magnitude.unscaledValue() + (magnitude.precision() % 2 == 0 ? "" : "0");
        for (int at = 0; at < digits.length(); at += 2) {
            out.appendByte(2 * Integer.parseInt(digits, at, at + 2, 10) + (at + 2 < digits.length() ? 1 : 0));
        }
        if (number.signum() < 0) {
            out.invert(start);
        }
    }

    /** Puts the infinities at the ends, and NaN after all else. */
    static void appendNonFinite(double number, TextBuilder out) {
        out.appendByte(Double.isNaN(number) ? NOT_A_NUMBER : number > 0 ? INFINITY : ~INFINITY);
    }

    /** Returns how many bytes give a number's sign, its exponent and its first two digits. The rest is its tail. */
    public static int headLength(Text bytes) {
        int first = bytes.byteAt(0) & 0xFF;
        int magnitude = first < ZERO ? ~first & 0xFF : first;
        return first == ZERO ? 1 : magnitude == FEW_DIGITS || magnitude == MANY_DIGITS ? 4 : 2;
    }

    /** Takes tails, one after another, of numbers with one head. */
    public static int countTails(Text head, Text tails) {
        int count = 0;
        for (int i = 0; i < tails.length(); i += Long.BYTES) {
            count += Long.bitCount(
                    Bytes.getLong(tails.array(), tails.offset() + i, tails.length() - i) & Bytes.LOW_BITS);
        }
        return head.byteAt(0) < 0 ? tails.length() - count : count;
    }

    public static int endOfTail(Text head, Text tails, int from) {
        int goesOn = head.byteAt(0) < 0 ? 1 : 0;
        int at = from;
        while ((tails.byteAt(at) & 1) == goesOn) {
            at++;
        }
        return at + 1;
    }

    /** Reads a finite number. */
    public static BigDecimal read(Text bytes) {
        int first = bytes.byteAt(0) & 0xFF;
        if (first == ZERO) {
            return BigDecimal.ZERO;
        }
        if (first < ZERO) {
            return read(new TextBuilder().append(bytes).invert(0).text()).negate();
        }
        boolean far = first == FEW_DIGITS || first == MANY_DIGITS;
        int exponent = far ? ((bytes.byteAt(1) & 0xFF) << 8 | (bytes.byteAt(2) & 0xFF)) - LONG_BIAS : first - NO_DIGITS;
        StringBuilder digits = new StringBuilder();
        for (int at = far ? 3 : 1; at < bytes.length(); at++) {
            int pair = (bytes.byteAt(at) & 0xFF) >> 1;
            digits.append(pair / 10).append(pair % 10);
        }
        return new BigDecimal(new BigInteger(digits.toString()), digits.length() - exponent);
    }

    private static void appendExponent(int exponent, TextBuilder out) {
        if (Math.abs(exponent) <= SHORT_RANGE) {
            out.appendByte(NO_DIGITS + exponent);
        } else {
            int biased = exponent + LONG_BIAS;
            out.appendByte(exponent < 0 ? FEW_DIGITS : MANY_DIGITS)
                    .appendByte(biased >> 8)
                    .appendByte(biased);
        }
    }
}
