package dev.fanfold.table.value;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads a decimal number exactly, and holds the last one. It may have white space around it, a sign, grouped
 * thousands, decimals, an exponent and a unit. Only one with more than 18 digits is allocated.
 */
public final class NumberParser {
    /** The most characters in a number, and the largest exponent. They bound the size of an exact sum. */
    public static final int MAX_SIZE = 1000;

    public static final int NO_UNIT = 0;

    private static final int MINUS_SIGN = 0x2212;

    /** Spaces of three kinds and apostrophes of two, which group thousands under either decimal mark. */
    private static final String GROUP_MARKS = " \u00A0\u202F'\u2019";

    /** What databases, spreadsheets and statistics programs write for no value, in upper case. */
    private static final String[] NULLS = {"NA", "N/A", "#N/A", "NAN", "NULL", "\\N"};

    private static final int NO_BREAK_SPACE = 0xA0;
    private static final int NARROW_NO_BREAK_SPACE = 0x202F;

    private byte[] bytes = {};
    private int at;
    private int end;
    private boolean overflowed;

    private long digits;
    private int scale;
    private int unit;
    private @Nullable BigDecimal large;

    public long digits() {
        return digits;
    }

    public int scale() {
        return scale;
    }

    /** Returns the currency or percent sign of the number that {@link #parse} read last, or {@link #NO_UNIT}. */
    public int unit() {
        return unit;
    }

    public boolean isZero() {
        return scale >= 0 && digits == 0;
    }

    /** Makes the last number an empty one. */
    public void clear() {
        scale = Row.EMPTY;
    }

    @Nullable
    public BigDecimal number() {
        return switch (scale) {
            case Row.EMPTY -> null;
            case Row.LARGE -> large;
            default -> BigDecimal.valueOf(digits, scale);
        };
    }

    /** Returns whether a text stands for no value or is a number with this decimal mark. */
    public boolean parse(Text text, byte mark) {
        bytes = text.array();
        at = text.offset();
        end = at + text.length();
        unit = NO_UNIT;
        if (at == end || !isDigit(bytes[at]) || !isDigit(bytes[end - 1])) {
            trim();
            if (at == end || isNull()) {
                clear();
                return true;
            }
            readUnitAtEnd();
        }
        if (end - at > MAX_SIZE) {
            return false;
        }
        digits = 0;
        overflowed = false;
        boolean negative = at < end && !isDigit(bytes[at]) && readSignAndUnit();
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
        for (;
                scale < 0 && scale >= -Type.COMPACT_DIGITS && digits < Decimals.powerOfTen(Type.COMPACT_DIGITS - 1);
                scale++) {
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

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }

    private static boolean isSpace(int character) {
        return (character >= 0 && character <= ' ')
                || character == NO_BREAK_SPACE
                || character == NARROW_NO_BREAK_SPACE;
    }

    private static boolean isUnit(int character) {
        return character == '%'
                || character == '$'
                || (character > 0x7F && Character.getType(character) == Character.CURRENCY_SYMBOL);
    }

    private void trim() {
        while (isSpace(character())) {
            at += Utf8.sizeAt(bytes, at, end);
        }
        while (isSpace(lastCharacter())) {
            end = lastStart();
        }
    }

    private boolean isNull() {
        for (String word : NULLS) {
            int same = 0;
            while (end - at == word.length() && same < word.length() && upper(bytes[at + same]) == word.charAt(same)) {
                same++;
            }
            if (same == word.length()) {
                return true;
            }
        }
        return false;
    }

    private static int upper(byte value) {
        return value >= 'a' && value <= 'z' ? value - ('a' - 'A') : value;
    }

    private void readUnitAtEnd() {
        if (isUnit(lastCharacter())) {
            unit = lastCharacter();
            end = lastStart();
            trim();
        }
    }

    /** Reads {@code -}, {@code $}, {@code -$} or {@code $-}, and returns whether the number is negative. */
    private boolean readSignAndUnit() {
        int start = at;
        boolean negative = readSign();
        if (unit != NO_UNIT || !isUnit(character())) {
            return negative;
        }
        boolean signed = at > start;
        unit = character();
        at += Utf8.sizeAt(bytes, at, end);
        trim();
        return signed ? negative : readSign();
    }

    private boolean readSign() {
        int sign = at < end && bytes[at] < '0' ? character() : 0;
        if (sign == '+' || sign == '-' || sign == MINUS_SIGN) {
            at += Utf8.sizeAt(bytes, at, end);
        }
        return sign == '-' || sign == MINUS_SIGN;
    }

    private int readDigits() {
        int from = at;
        int count;
        do {
            long word = Bytes.getLong(bytes, at, end - at);
            count = Digits.count(word);
            if (count > 0) {
                overflowed |= digits >= Decimals.powerOfTen(Type.COMPACT_DIGITS - count);
                digits = digits * Decimals.powerOfTen(count) + Digits.value(word, count);
                at += count;
            }
        } while (count == Long.BYTES);
        return at - from;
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
        return characterAt(at);
    }

    private int lastCharacter() {
        int start = lastStart();
        return start >= at && start + Utf8.sizeAt(bytes, start, end) == end ? characterAt(start) : -1;
    }

    private int lastStart() {
        int start = end - 1;
        while (start > at && Utf8.isContinuation(bytes[start])) {
            start--;
        }
        return start;
    }

    private int characterAt(int index) {
        int size = index < end ? Utf8.sizeAt(bytes, index, end) : 0;
        return size == 0 ? -1 : Utf8.codePointAt(bytes, index, size);
    }

    private BigInteger allDigits(int from, int to) {
        StringBuilder all = new StringBuilder(to - from);
        for (int i = from; i < to; i++) {
            if (isDigit(bytes[i])) {
                all.append((char) bytes[i]);
            }
        }
        return new BigInteger(all.toString());
    }
}
