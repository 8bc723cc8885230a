package dev.fanfold.table.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the values that a {@link Column} holds in one way and a file stores in another. */
enum StoredForm {
    SAME,
    /** A decimal of up to 18 digits in bytes, the highest first. */
    COMPACT_DECIMAL,
    /** A longer decimal, in such bytes or in an integer. */
    WIDE_DECIMAL,
    /** The nanoseconds of a day, and its Julian number. */
    INT96,
    FLOAT16,
    UUID,
    /** Months, days and milliseconds. */
    INTERVAL;

    private static final int JULIAN_1970 = 2_440_588;
    private static final long NANOS_PER_DAY = IsoTime.SECONDS_PER_DAY * 1_000_000_000L;
    private static final Pattern INTERVAL_TEXT = Pattern.compile("P(\\d+)M(\\d+)DT(\\d+)\\.(\\d{3})S");

    static StoredForm of(Node leaf) {
        Type type = leaf.type();
        return switch (type.kind()) {
            case DECIMAL -> !type.isFixed() ? WIDE_DECIMAL : leaf.storesNumbers() ? SAME : COMPACT_DECIMAL;
            case TIMESTAMP -> leaf.storesNumbers() ? SAME : INT96;
            case FLOAT -> leaf.storesNumbers() ? SAME : FLOAT16;
            case UUID -> UUID;
            case STRING -> leaf.width() == 0 ? SAME : INTERVAL;
            default -> SAME;
        };
    }

    /** Fills a column from the stored values, which are that same column if nothing differs. */
    void read(Node leaf, Column stored, Column into) {
        if (this != SAME) {
            translate(leaf, stored, into);
        }
        check(leaf.type(), into);
    }

    private void translate(Node leaf, Column stored, Column into) {
        Type type = leaf.type();
        into.reset(type, stored.size());
        byte[] bytes = stored.bytes();
        for (int i = 0; i < stored.size(); i++) {
            int from = stored.starts()[i];
            int length = stored.ends()[i] - from;
            if (type.isFixed()) {
                into.longs()[i] = stored.isNull(i) ? 0 : number(type, bytes, from, length);
            } else if (!stored.isNull(i) && leaf.storesNumbers()) {
                into.builder()
                        .append(BigDecimal.valueOf(stored.longs()[i], type.scale())
                                .toPlainString());
            } else if (!stored.isNull(i)) {
                text(type, bytes, from, length, into.builder());
            }
            into.end(i, stored.kinds()[i]);
        }
    }

    /** Refuses values that have no text. */
    private static void check(Type type, Column column) {
        if (type.kind() == Type.Kind.TIME) {
            if (!within(column, 0, IsoTime.SECONDS_PER_DAY * Decimals.powerOfTen(type.scale()))) {
                throw Refusal.damaged("a time lies outside its day");
            }
        } else if (type.kind() == Type.Kind.DECIMAL && type.isFixed()) {
            long most = Decimals.powerOfTen(Type.COMPACT_DIGITS) - 1;
            if (!within(column, -most, most)) {
                throw impossibleDecimal();
            }
        } else if (type.kind() == Type.Kind.JSON) {
            for (int i = 0; i < column.size(); i++) {
                if (!column.isNull(i)) {
                    JsonValue.check(column.get(i, new Text()));
                }
            }
        }
    }

    private static boolean within(Column column, long least, long most) {
        long[] longs = column.longs();
        for (int i = 0; i < column.size(); i++) {
            if (longs[i] < least || longs[i] > most) {
                return false;
            }
        }
        return true;
    }

    private long number(Type type, byte[] bytes, int from, int length) {
        return switch (this) {
            case COMPACT_DECIMAL -> digits(bytes, from, length);
            case INT96 ->
                timestamp(
                        type, (int) Bytes.getLong(bytes, from + Long.BYTES, Integer.BYTES), Bytes.getLong(bytes, from));
            default -> Float.floatToRawIntBits(Halves.toFloat((int) Bytes.getLong(bytes, from, Short.BYTES)));
        };
    }

    private static long digits(byte[] bytes, int from, int length) {
        if (length == 0) {
            throw impossibleDecimal();
        }
        int excess = Math.max(0, length - Long.BYTES);
        long highFirst = Long.reverseBytes(Bytes.getLong(bytes, from + excess, length - excess));
        long digits = highFirst >> (Long.SIZE - Byte.SIZE * (length - excess));
        for (int i = 0; i < excess; i++) {
            if (bytes[from + i] != digits >> 63) {
                throw impossibleDecimal();
            }
        }
        return digits;
    }

    private static Refusal impossibleDecimal() {
        return Refusal.damaged("a decimal does not fit its type");
    }

    private static long timestamp(Type type, int julianDay, long nanos) {
        long unit = Decimals.powerOfTen(IsoTime.NANO_DIGITS - type.scale());
        long days = (long) julianDay - JULIAN_1970;
        // The start of the earliest day is out of range, though its end is not.
        long borrowed = days < 0 ? 1 : 0;
        try {
            if (nanos % unit == 0) {
                long perDay = NANOS_PER_DAY / unit;
                return Math.addExact(Math.multiplyExact(days + borrowed, perDay), nanos / unit - borrowed * perDay);
            }
        } catch (ArithmeticException e) {
            TextBuilder day = new TextBuilder();
            IsoTime.appendDate(days, day);
            throw new Refusal("the INT96 timestamp on " + day + " lies outside the years "
                    + (unit == 1 ? "1677 to 2262 that nanoseconds" : "that microseconds")
                    + " can count. Write the column as a timestamp of milliseconds or microseconds.");
        }
        throw new Refusal("an INT96 timestamp has nanoseconds, in a file whose writer keeps microseconds."
                + " Write the column as a timestamp of nanoseconds.");
    }

    private void text(Type type, byte[] bytes, int from, int length, TextBuilder out) {
        switch (this) {
            case WIDE_DECIMAL -> {
                if (length == 0 || length > Limits.DECIMAL_DIGITS) {
                    throw impossibleDecimal();
                }
                out.append(new BigDecimal(new BigInteger(bytes, from, length), type.scale()).toPlainString());
            }
            case UUID -> {
                ByteBuffer halves = ByteBuffer.wrap(bytes, from, length);
                out.append(new java.util.UUID(halves.getLong(), halves.getLong()).toString());
            }
            default -> {
                out.appendByte('P').append(Bytes.getLong(bytes, from, Integer.BYTES));
                out.appendByte('M').append(Bytes.getLong(bytes, from + Integer.BYTES, Integer.BYTES));
                Decimals.append(Bytes.getLong(bytes, from + Long.BYTES, Integer.BYTES), 3, out.append("DT"));
                out.appendByte('S');
            }
        }
    }

    /** Appends the bytes to store for a value that is not null. The form is neither the same nor a compact decimal. */
    void write(Node leaf, Column column, int index, Buffer out) {
        Type type = leaf.type();
        long number = column.longs()[index];
        if (this == INT96) {
            long unit = Decimals.powerOfTen(IsoTime.NANO_DIGITS - type.scale());
            out.put(Math.floorMod(number, NANOS_PER_DAY / unit) * unit, Long.BYTES);
            out.put(Math.floorDiv(number, NANOS_PER_DAY / unit) + JULIAN_1970, Integer.BYTES);
        } else if (this == FLOAT16) {
            out.put(Halves.fromFloat(Float.intBitsToFloat((int) number)), Short.BYTES);
        } else {
            int from = column.starts()[index];
            String text = new String(column.bytes(), from, column.ends()[index] - from, UTF_8);
            try {
                parse(leaf, text, out);
            } catch (IllegalArgumentException | IllegalStateException | ArithmeticException e) {
                throw unfit(text, type);
            }
        }
    }

    static Refusal unfit(String text, Type type) {
        return new Refusal("the value " + Messages.quote(text) + " does not fit the type " + type.kind()
                + (type.size() > 0 ? " of size " + type.size() : "") + ".");
    }

    private void parse(Node leaf, String text, Buffer out) {
        if (this == INTERVAL) {
            Matcher parts = INTERVAL_TEXT.matcher(text);
            if (!parts.matches()) {
                throw unfit(text, leaf.type());
            }
            out.put(Integer.parseUnsignedInt(parts.group(1)), Integer.BYTES);
            out.put(Integer.parseUnsignedInt(parts.group(2)), Integer.BYTES);
            out.put(Integer.parseUnsignedInt(parts.group(3) + parts.group(4)), Integer.BYTES);
            return;
        }
        byte[] bytes = this == UUID ? HexFormat.of().parseHex(text.replace("-", "")) : unscaled(text, leaf.type());
        if (this == UUID && bytes.length != leaf.width()) {
            throw unfit(text, leaf.type());
        }
        for (int i = bytes.length; i < leaf.width(); i++) {
            out.put(bytes[0] >> 7, 1);
        }
        out.put(bytes, 0, bytes.length);
    }

    private static byte[] unscaled(String text, Type type) {
        BigDecimal number = new BigDecimal(text);
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() != 0 && (wholeDigits > type.size() - type.scale() || wholeDigits < -type.scale())) {
            throw unfit(text, type);
        }
        return number.setScale(type.scale()).unscaledValue().toByteArray();
    }
}
