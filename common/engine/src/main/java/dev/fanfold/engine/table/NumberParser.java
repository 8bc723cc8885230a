package dev.fanfold.engine.table;

import static dev.fanfold.api.Bytes.HIGH_BITS;
import static dev.fanfold.api.Bytes.LOW_BITS;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads a decimal number exactly, and holds the last one. It may have white space around it, a sign, grouped
 * thousands, decimals and an exponent. Only one with more than 18 digits is allocated.
 */
final class NumberParser {
    /** The most characters in a number, and the largest exponent. They bound the size of an exact sum. */
    static final int MAX_SIZE = 1000;

    private static final int MAX_COMPACT_DIGITS = 18;
    private static final long FULL = 100_000_000_000_000_000L;
    private static final int MINUS_SIGN = 0x2212;

    /** Spaces of three kinds and apostrophes of two, which group thousands under either decimal mark. */
    private static final String GROUP_MARKS = " \u00A0\u202F'\u2019";

    private byte[] bytes = {};
    private int at;
    private int end;
    private boolean overflowed;

    private long digits;
    private int scale;
    private @Nullable BigDecimal large;

    long digits() {
        return digits;
    }

    int scale() {
        return scale;
    }

    @Nullable
    BigDecimal number() {
        return switch (scale) {
            case Row.EMPTY -> null;
            case Row.LARGE -> large;
            default -> BigDecimal.valueOf(digits, scale);
        };
    }

    /** Reads one to eight digits and nothing else, without a branch that depends on how many there are. */
    boolean parseShortInteger(Text text) {
        int length = text.length();
        if (length < 1 || length > Long.BYTES || text.offset() > text.array().length - Long.BYTES) {
            return false;
        }
        long word = (Bytes.getLong(text.array(), text.offset()) ^ '0' * LOW_BITS) << (Long.SIZE - Byte.SIZE * length);
        if (((word | (word + (0x80 - 10) * LOW_BITS)) & HIGH_BITS) != 0) {
            return false;
        }
        // Each step joins neighbours: digits into pairs, pairs into fours, and those into the number.
        word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
        word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
        digits = (word * 10_000 + (word >>> 32)) & 0xFFFFFFFFL;
        scale = 0;
        return true;
    }

    /** Returns whether a text is empty or a number with this decimal mark. */
    boolean parse(Text text, byte mark) {
        bytes = text.array();
        at = text.offset();
        end = at + text.length();
        trim();
        if (at == end) {
            scale = Row.EMPTY;
            return true;
        }
        if (end - at > MAX_SIZE) {
            return false;
        }
        digits = 0;
        overflowed = false;
        boolean negative = readSign();
        int first = at;
        int whole = readDigits();
        if (at < end && bytes[at] != mark && whole > 0 && whole <= 3 && bytes[first] != '0' && !readGroups(mark)) {
            return false;
        }
        int decimals = 0;
        if (at < end && bytes[at] == mark) {
            at++;
            decimals = readDigits();
        }
        int last = at;
        int exponent = at < end ? readExponent() : 0;
        if (whole + decimals == 0 || Math.abs(exponent) > MAX_SIZE) {
            return false;
        }
        scale = decimals - exponent;
        for (; scale < 0 && scale >= -MAX_COMPACT_DIGITS && digits < FULL; scale++) {
            digits *= 10;
        }
        if (overflowed || scale < 0 || scale > Row.MAX_SCALE) {
            BigDecimal magnitude = new BigDecimal(allDigits(first, last), decimals - exponent);
            large = negative ? magnitude.negate() : magnitude;
            scale = Row.LARGE;
        }
        digits = negative ? -digits : digits;
        return true;
    }

    private void trim() {
        while (at < end && (bytes[at] & 0xFF) <= ' ') {
            at++;
        }
        while (at < end && (bytes[end - 1] & 0xFF) <= ' ') {
            end--;
        }
    }

    private boolean readSign() {
        int sign = character();
        if (sign == '+' || sign == '-' || sign == MINUS_SIGN) {
            at += Utf8.sizeAt(bytes, at, end);
        }
        return sign == '-' || sign == MINUS_SIGN;
    }

    private int readDigits() {
        int i = at;
        long value = digits;
        for (int digit; i < end && (digit = bytes[i] - '0') >= 0 && digit <= 9; i++) {
            if (value < FULL) {
                value = value * 10 + digit;
            } else {
                overflowed = true;
            }
        }
        int count = i - at;
        at = i;
        digits = value;
        return count;
    }

    /** Reads groups of three digits; or of two before the last, between commas, as in India. */
    private boolean readGroups(byte mark) {
        int separator = character();
        if (separator != (mark == '.' ? ',' : '.') && GROUP_MARKS.indexOf(separator) < 0) {
            return true;
        }
        int count;
        do {
            at += Utf8.sizeAt(bytes, at, end);
            count = readDigits();
        } while ((count == 3 || (count == 2 && separator == ',')) && character() == separator);
        return count == 3;
    }

    /** Reads the rest of the text as an exponent, and returns one that is out of range if it is none. */
    private int readExponent() {
        int invalid = MAX_SIZE + 1;
        if ((bytes[at++] | 0x20) != 'e') {
            return invalid;
        }
        boolean negative = readSign();
        int exponent = at == end ? invalid : 0;
        for (; at < end && exponent < invalid; at++) {
            int digit = bytes[at] - '0';
            exponent = digit >= 0 && digit <= 9 ? exponent * 10 + digit : invalid;
        }
        return negative ? -exponent : exponent;
    }

    /** Returns the next character, or -1. */
    private int character() {
        int size = at < end ? Utf8.sizeAt(bytes, at, end) : 0;
        return size == 0 ? -1 : Utf8.codePointAt(bytes, at, size);
    }

    private BigInteger allDigits(int from, int to) {
        StringBuilder all = new StringBuilder(to - from);
        for (int i = from; i < to; i++) {
            if (bytes[i] >= '0' && bytes[i] <= '9') {
                all.append((char) bytes[i]);
            }
        }
        return new BigInteger(all.toString());
    }
}
