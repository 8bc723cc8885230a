package dev.fanfold.table.schema;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/** Tells which types can hold a text with nothing lost, and holds its value. A set of types is a sum of the constants. */
final class PlainValue {
    static final int BOOLEAN = 1;
    static final int LONG = 1 << 1;
    static final int DOUBLE = 1 << 2;
    static final int DECIMAL = 1 << 3;
    static final int DATE = 1 << 4;
    static final int LOCAL_TIME = 1 << 5;
    static final int INSTANT = 1 << 6;
    static final int STRUCT = 1 << 7;
    static final int LIST = 1 << 8;
    static final int STRING = 1 << 9;
    static final int NUMBERS = LONG | DOUBLE | DECIMAL;
    static final int TIMES = DATE | LOCAL_TIME | INSTANT;

    static final int MAX_DECIMAL_DIGITS = 38;
    static final int TIME_SCALE = 6;

    private static final int SHORTEST_DOUBLE_DIGITS = 17;
    private static final int SAFE_EXPONENT = 290;
    private static final List<Text> TRUTHS = List.of(Text.of("true"), Text.of("True"), Text.of("TRUE"));
    private static final List<Text> FALSEHOODS = List.of(Text.of("false"), Text.of("False"), Text.of("FALSE"));

    final IsoTime time = new IsoTime();
    final NullWords nulls;

    /** The digits before the point, without a lone zero. */
    int wholeDigits;

    int scale;

    private final Text text = new Text();
    private boolean negative;
    private long digits;
    private int significant;
    private int exponent;
    private boolean hasExponent;
    private boolean hasPoint;
    private @Nullable PlainValue shortest;

    PlainValue(Table options) {
        nulls = new NullWords(options.nulls());
    }

    /** Returns whether a text without a type stands for no value, in any column that is not one of strings. */
    boolean isNull(Text value) {
        return value.isEmpty() || nulls.contains(value);
    }

    /** Returns the types that fit a text without one, as far as they are among those wanted. */
    int readUntyped(Text value, int wanted) {
        int fits = 0;
        if ((wanted & NUMBERS) != 0 && readDigits(value) && (!hasExponent || hasPoint || hasExponentSign(value))) {
            // 1.10 and 1.1 may be versions, so a double must be written as a double would be.
            boolean padded = scale > 1 && !hasExponent && value.byteAt(value.length() - 1) == '0';
            fits = numberTypes(padded ? wanted & ~DOUBLE : wanted);
        } else if ((wanted & BOOLEAN) != 0 && (TRUTHS.contains(value) || FALSEHOODS.contains(value))) {
            fits = BOOLEAN;
        }
        return fits != 0 ? fits | STRING : readString(value, wanted);
    }

    /** As {@link #readUntyped}, for a value of JSON that is neither null nor nested. */
    int readScalar(Text value, byte kind, int wanted) {
        if (kind == Column.TEXT) {
            return readString(value, wanted);
        }
        return kind == Column.BOOLEAN ? BOOLEAN : readDigits(value) ? numberTypes(wanted) : 0;
    }

    /** Returns the value that was read last, in a fixed type that fits it. */
    long as(Type type, Text value) {
        return switch (type.kind()) {
            case BOOLEAN -> (value.byteAt(0) | 0x20) == 't' ? 1 : 0;
            case INT -> negative ? -digits : digits;
            case DECIMAL -> (negative ? -digits : digits) * Decimals.powerOfTen(type.scale() - scale);
            case DOUBLE -> Double.doubleToRawLongBits(toDouble());
            case DATE -> time.second() / IsoTime.SECONDS_PER_DAY;
            default -> time.units(type.scale());
        };
    }

    private int readString(Text value, int wanted) {
        if ((wanted & TIMES) == 0
                || !time.read(value.array(), value.offset(), value.offset() + value.length())
                || time.nano() % 1000 != 0) {
            return STRING;
        }
        return switch (time.form()) {
            case DATE -> DATE | STRING;
            case LOCAL -> LOCAL_TIME | STRING;
            case UTC -> INSTANT | STRING;
            case OFFSET -> STRING;
        };
    }

    private int numberTypes(int wanted) {
        boolean negativeZero = negative && significant == 0;
        // Nineteen digits wrap around at most once.
        boolean inRange = significant <= Type.COMPACT_DIGITS
                || (significant == Type.COMPACT_DIGITS + 1 && (digits > 0 || (negative && digits == Long.MIN_VALUE)));
        return (scale == 0 && !hasExponent && !negativeZero && inRange ? LONG : 0)
                | (!hasExponent && wholeDigits + scale <= MAX_DECIMAL_DIGITS ? DECIMAL : 0)
                | ((wanted & DOUBLE) != 0 && isDouble() ? DOUBLE : 0);
    }

    /** Reads a number with no zero before its digits, no plus sign and no separators. */
    private boolean readDigits(Text value) {
        byte[] bytes = value.array();
        int end = value.offset() + value.length();
        text.set(bytes, value.offset(), value.length());
        negative = !value.isEmpty() && bytes[value.offset()] == '-';
        int first = value.offset() + (negative ? 1 : 0);
        digits = 0;
        significant = 0;
        int at = accumulate(bytes, first, end);
        if (at == first || (at - first > 1 && bytes[first] == '0')) {
            return false;
        }
        wholeDigits = significant;
        hasPoint = at < end && bytes[at] == '.';
        at += hasPoint ? 1 : 0;
        scale = accumulate(bytes, at, end) - at;
        at += scale;
        exponent = 0;
        hasExponent = at < end;
        return (!hasPoint || scale > 0) && (!hasExponent || readExponent(bytes, at, end));
    }

    private int accumulate(byte[] bytes, int from, int end) {
        int at = from;
        for (; significant == 0 && at < end && bytes[at] == '0'; at++) {}
        int first = at;
        long sum = digits;
        for (int digit; at < end && (digit = bytes[at] - '0') >= 0 && digit <= 9; at++) {
            sum = 10 * sum + digit;
        }
        digits = sum;
        significant += at - first;
        return at;
    }

    private boolean readExponent(byte[] bytes, int from, int end) {
        int at = from + 1;
        boolean down = at < end && bytes[at] == '-';
        at += down || (at < end && bytes[at] == '+') ? 1 : 0;
        if ((bytes[from] | 0x20) != 'e' || at == end || end - at > 3) {
            return false;
        }
        for (; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            exponent = 10 * exponent + (down ? '0' - bytes[at] : bytes[at] - '0');
        }
        return at == end;
    }

    /** Without one, a text such as {@code 12e45} is more likely a code. */
    private static boolean hasExponentSign(Text value) {
        return value.indexOf((byte) '-', 1) >= 0 || value.indexOf((byte) '+', 1) >= 0;
    }

    /** Returns whether the nearest double is written as this number again. */
    private boolean isDouble() {
        if (significant <= Scalars.DOUBLE_DIGITS && Math.abs(exponent - scale) < SAFE_EXPONENT) {
            return true;
        }
        if (significant > SHORTEST_DOUBLE_DIGITS + 1) {
            return false;
        }
        if (shortest == null) {
            shortest = new PlainValue(Table.of(List.of()));
        }
        return shortest.readDigits(Text.of(NumberOutput.toString(toDouble(), true)))
                && shortest.withoutTrailingZeros() == withoutTrailingZeros()
                && shortest.magnitude() == magnitude();
    }

    private long withoutTrailingZeros() {
        long rest = digits;
        while (rest != 0 && rest % 10 == 0) {
            rest /= 10;
        }
        return rest;
    }

    private int magnitude() {
        return significant == 0 ? 0 : significant - scale + exponent;
    }

    private double toDouble() {
        if (significant > Scalars.DOUBLE_DIGITS || hasExponent || scale > Type.COMPACT_DIGITS) {
            return NumberInput.parseDouble(text.toString(), true);
        }
        // Both are exact as doubles, so the division rounds once.
        double magnitude = (double) digits / (double) Decimals.powerOfTen(scale);
        return negative ? -magnitude : magnitude;
    }
}
