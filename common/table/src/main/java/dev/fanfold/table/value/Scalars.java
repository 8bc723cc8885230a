package dev.fanfold.table.value;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.HexFormat;
import tools.jackson.core.io.NumberOutput;

/**
 * The text of each typed value, from which it is read back unchanged. Times follow ISO 8601, an instant ends in
 * {@code Z}, and a binary value has {@code \xFF} for each byte that is not plain ASCII.
 */
public final class Scalars {
    /** A double holds any decimal of so many digits. */
    public static final int DOUBLE_DIGITS = 15;

    private static final int QUICK_DECIMALS = 6;
    private static final int MAX_PLAIN_DIGITS = 21;

    private Scalars() {}

    /** Returns the column if it holds text, and otherwise its values as text in {@code scratch}. */
    public static Column asText(Column column, Column scratch) {
        Type type = column.type();
        if (!type.isFixed() && type.kind() != Type.Kind.BINARY) {
            return column;
        }
        TextBuilder out = scratch.reset(Type.DYNAMIC, column.size()).builder();
        Text bytes = new Text();
        IsoTime times = new IsoTime();
        long[] longs = column.longs();
        for (int i = 0; i < column.size(); i++) {
            if (column.isNull(i)) {
                scratch.end(i, column.kinds()[i]);
            } else if (type.kind() == Type.Kind.INT) {
                out.append(longs[i]);
                scratch.end(i, Column.NUMBER);
            } else if (type.kind() == Type.Kind.TIMESTAMP) {
                times.appendTimestamp(longs[i], type, out);
                scratch.end(i, Column.TEXT);
            } else if (type.kind() == Type.Kind.DOUBLE) {
                scratch.end(i, appendDouble(Double.longBitsToDouble(longs[i]), out));
            } else if (type.kind() == Type.Kind.BINARY) {
                appendBinary(column.get(i, bytes), out);
                scratch.end(i, Column.TEXT);
            } else {
                scratch.end(i, append(type, longs[i], out));
            }
        }
        return scratch;
    }

    /** Appends a value of a fixed type, and returns its kind. JSON has no number for NaN and infinity, so they are text. */
    public static byte append(Type type, long value, TextBuilder out) {
        switch (type.kind()) {
            case BOOLEAN -> out.append(value != 0 ? "true" : "false");
            case INT -> out.append(value);
            case UINT -> out.append(Long.toUnsignedString(value));
            case DECIMAL -> Decimals.append(value, type.scale(), out);
            case DATE -> IsoTime.appendDate(value, out);
            case TIME -> IsoTime.appendTime(value, type, out);
            case TIMESTAMP -> new IsoTime().appendTimestamp(value, type, out);
            case FLOAT -> {
                float number = Float.intBitsToFloat((int) value);
                return appendShortest(NumberOutput.toString(number, true), Float.isFinite(number), out);
            }
            case DOUBLE -> {
                return appendDouble(Double.longBitsToDouble(value), out);
            }
            default -> throw new IllegalArgumentException(type.kind() + " is not held in a long.");
        }
        return type.valueKind();
    }

    /** Reads what {@link #append} wrote, or throws {@link IllegalArgumentException}. */
    public static long parse(Type type, String text) {
        try {
            return switch (type.kind()) {
                case BOOLEAN -> text.equalsIgnoreCase("true") ? 1 : 0;
                case INT -> Long.parseLong(text);
                case UINT -> Long.parseUnsignedLong(text);
                case DECIMAL ->
                    new BigDecimal(text).movePointRight(type.scale()).longValueExact();
                case FLOAT -> Float.floatToRawIntBits(Float.parseFloat(text));
                case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(text));
                case DATE, TIME, TIMESTAMP -> IsoTime.parse(type, text);
                default -> throw new IllegalArgumentException(type.kind() + " is not held in a long.");
            };
        } catch (ArithmeticException | DateTimeException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    public static void appendBinary(Text value, TextBuilder out) {
        for (int i = 0; i < value.length(); i++) {
            byte next = value.byteAt(i);
            if (next >= ' ' && next < 0x7F && next != '\\' && next != '\'' && next != '"') {
                out.appendByte(next);
            } else {
                out.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(next));
            }
        }
    }

    /** Appends the bytes that {@link #appendBinary} wrote. */
    public static void parseBinary(Text text, TextBuilder out) {
        for (int i = 0; i < text.length(); i++) {
            if (text.byteAt(i) == '\\') {
                out.appendByte(
                        HexFormat.fromHexDigit(text.byteAt(i + 2)) << 4 | HexFormat.fromHexDigit(text.byteAt(i + 3)));
                i += 3;
            } else {
                out.appendByte(text.byteAt(i));
            }
        }
    }

    /** Returns the digits of a double at a scale, or {@link Long#MIN_VALUE} if it has more than those. */
    public static long digitsOf(double number, int scale) {
        double power = (double) Decimals.powerOfTen(scale);
        double digits = Math.rint(number * power);
        boolean exact = Math.abs(digits) < (double) Decimals.powerOfTen(DOUBLE_DIGITS) && digits / power == number;
        return exact ? (long) digits : Long.MIN_VALUE;
    }

    private static byte appendDouble(double number, TextBuilder out) {
        for (int scale = 3; scale <= QUICK_DECIMALS && number != 0; scale += 3) {
            long digits = digitsOf(number, scale);
            if (digits != Long.MIN_VALUE) {
                Decimals.append(digits, scale, out);
                int length = out.length();
                for (byte[] bytes = out.text().array(); bytes[length - 1] == '0' && bytes[length - 2] != '.'; ) {
                    length--;
                }
                out.truncate(length);
                return Column.NUMBER;
            }
        }
        // Before Java 19, Double.toString may give more digits than it takes.
        return appendShortest(NumberOutput.toString(number, true), Double.isFinite(number), out);
    }

    private static byte appendShortest(String text, boolean finite, TextBuilder out) {
        String plain = text.indexOf('E') < 0
                ? text
                : new BigDecimal(text).stripTrailingZeros().toPlainString();
        if (plain.length() > MAX_PLAIN_DIGITS) {
            out.append(text);
        } else {
            out.append(finite && plain.indexOf('.') < 0 ? plain + ".0" : plain);
        }
        return finite ? Column.NUMBER : Column.TEXT;
    }
}
