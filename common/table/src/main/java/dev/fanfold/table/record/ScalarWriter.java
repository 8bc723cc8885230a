package dev.fanfold.table.record;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives scalar Java values their types and their texts. Throws {@link IllegalArgumentException} if one would change. */
final class ScalarWriter {
    private static final int DECIMAL_DIGITS = 38;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final Type TIME = new Type(Type.Kind.TIME, 0, IsoTime.NANO_DIGITS, false, List.of(), "");

    private final String label;
    private final Kind kind;
    private final boolean typed;
    private final @Nullable Integer scale;
    private final Type type;

    /**
     * @param typed whether the values must fit their type, as in Parquet. A text has room for any.
     * @param scale that of every decimal, or null if each keeps its own
     */
    ScalarWriter(String label, Kind kind, boolean typed, @Nullable Integer scale) {
        this.label = label;
        this.kind = kind;
        this.typed = typed;
        this.scale = scale;
        type = switch (kind) {
            case BYTES -> Type.of(Type.Kind.BINARY);
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.integer(Byte.SIZE, true);
            case SHORT -> Type.integer(Short.SIZE, true);
            case INT -> Type.integer(Integer.SIZE, true);
            case LONG -> Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case BIG_INTEGER -> Type.decimal(DECIMAL_DIGITS, 0);
            case BIG_DECIMAL -> scale == null ? Type.STRING : Type.decimal(DECIMAL_DIGITS, scale);
            case UUID -> Type.of(Type.Kind.UUID);
            case DATE -> Type.DATE;
            case TIME -> TIME;
            case DATE_TIME, INSTANT -> Type.timestamp(IsoTime.NANO_DIGITS, kind == Kind.INSTANT);
            default -> Type.STRING;
        };
    }

    Type type() {
        return type;
    }

    /** Returns a value of a fixed type as a column holds it. */
    long toLong(Object value) {
        return switch (kind) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case FLOAT -> Float.floatToRawIntBits((Float) value);
            case DOUBLE -> Double.doubleToRawLongBits((Double) value);
            case DATE -> days((LocalDate) value);
            case TIME -> ((LocalTime) value).toNanoOfDay();
            case DATE_TIME -> nanos(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case INSTANT -> nanos((Instant) value);
            default -> ((Number) value).longValue();
        };
    }

    /** Appends a value's text, and returns its {@linkplain Column#kinds kind}. */
    byte append(Object value, TextBuilder out) {
        if (type.isFixed() && (typed || type.kind() != Type.Kind.TIMESTAMP)) {
            return Scalars.append(type, toLong(value), out);
        }
        switch (kind) {
            case TEXT -> out.append(checked((Text) value));
            case BYTES -> Scalars.appendBinary(Text.of((byte[]) value), out);
            case BIG_INTEGER -> out.append(decimal(new BigDecimal((BigInteger) value), 0));
            case BIG_DECIMAL -> out.append(decimal((BigDecimal) value, scale));
            case ENUM -> out.append(((Enum<?>) value).name());
            case DATE_TIME -> appendTime((LocalDateTime) value, out);
            case INSTANT -> appendInstant((Instant) value, out);
            case OFFSET_DATE_TIME -> out.append(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((OffsetDateTime) value));
            default -> out.append(checked(value.toString()));
        }
        return kind.isNumber() && !(typed && type.equals(Type.STRING)) ? Column.NUMBER : Column.TEXT;
    }

    private static void appendInstant(Instant time, TextBuilder out) {
        if (time.isBefore(Instant.EPOCH) || time.getEpochSecond() > Integer.MAX_VALUE * 100L) {
            // An instant may lie outside the years of a date.
            out.append(time.toString());
        } else {
            appendTime(LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC), out);
            out.appendByte('Z');
        }
    }

    private static void appendTime(LocalDateTime time, TextBuilder out) {
        IsoTime.appendDate(time.toLocalDate().toEpochDay(), out);
        Scalars.append(TIME, time.toLocalTime().toNanoOfDay(), out.appendByte('T'));
    }

    /** Only an exponent keeps a scale below zero. */
    private String decimal(BigDecimal number, @Nullable Integer wanted) {
        if (wanted == null) {
            return number.toString();
        }
        BigDecimal shortest = number.stripTrailingZeros();
        if (shortest.scale() > wanted) {
            throw unfit(number, "has more than " + wanted + " decimals. Round it, or raise the output's scale");
        }
        if (typed && number.signum() != 0 && (long) number.precision() - number.scale() + wanted > DECIMAL_DIGITS) {
            throw unfit(
                    number,
                    "needs more than the " + DECIMAL_DIGITS + " digits of a decimal in Parquet. Write it as a String");
        }
        return shortest.setScale(wanted).toPlainString();
    }

    private long days(LocalDate date) {
        long days = date.toEpochDay();
        if (typed && days != (int) days) {
            throw unfit(
                    date,
                    "lies outside the 5 million years around 1970 that Parquet's dates reach. Write it as a String");
        }
        return days;
    }

    private long nanos(Instant time) {
        // The start of the earliest second is out of range, though its end is not.
        long borrowed = time.getEpochSecond() < 0 ? 1 : 0;
        try {
            return Math.addExact(
                    Math.multiplyExact(time.getEpochSecond() + borrowed, NANOS_PER_SECOND),
                    time.getNano() - borrowed * NANOS_PER_SECOND);
        } catch (ArithmeticException e) {
            throw unfit(
                    time,
                    "lies outside the years 1677 to 2262 that Parquet's nanoseconds reach. Write it as a LocalDate or a String");
        }
    }

    private String checked(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                throw unfit(text, "has half a surrogate pair, which UTF-8 cannot hold. Cut texts between code points");
            }
        }
        return text;
    }

    private Text checked(Text text) {
        if (Utf8.firstInvalid(text.array(), text.offset(), text.offset() + text.length()) >= 0) {
            throw unfit(text, "is not valid UTF-8. Write it as a byte[]");
        }
        return text;
    }

    private IllegalArgumentException unfit(Object value, String why) {
        return new IllegalArgumentException(Messages.quote(value.toString()) + " in " + label + " " + why + ".");
    }
}
