package dev.fanfold.table.record;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.IsoTime;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;

/**
 * Makes the Java values of one scalar type. Where a value does not fit, a method throws an {@link
 * IllegalArgumentException}, {@link ArithmeticException} or {@link DateTimeException}.
 */
final class ScalarParser {
    /** Spelling out an integer with a greater exponent could take any amount of memory. */
    private static final int MAX_EXPONENT = 1000;

    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final Pattern BINARY_FLAW = Pattern.compile("\\\\(?!x\\p{XDigit}{2})");

    private final Kind kind;
    private final Map<String, Object> constants = new LinkedHashMap<>();
    private final IsoTime time = new IsoTime();

    ScalarParser(JavaType type) {
        kind = type.kind();
        if (kind == Kind.ENUM) {
            for (Object constant : type.plain().getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
        }
    }

    /**
     * Reads a value as {@link ScalarWriter} spells it. Returns null for a blank, unless that is a value.
     *
     * @param base64 whether bytes are spelt as JSON from elsewhere has them
     */
    @Nullable
    Object fromText(Text text, boolean base64) {
        if (kind == Kind.STRING) {
            return text.toString();
        }
        if (kind.isTime() && time.read(text.array(), text.offset(), text.offset() + text.length())) {
            Object value = fromTime();
            if (value != null) {
                return value;
            }
        }
        String string = kind.isText() ? text.toString() : text.toString().strip();
        if (string.isEmpty() && (kind == Kind.CHAR || !kind.isText())) {
            return null;
        }
        return switch (kind) {
            case TEXT -> text.copy();
            case CHAR -> toCharacter(string);
            case BYTES -> base64 ? java.util.Base64.getDecoder().decode(string) : toBytes(string);
            case BOOLEAN -> toBoolean(string);
            case FLOAT -> NumberInput.parseFloat(string, true);
            case DOUBLE -> NumberInput.parseDouble(string, true);
            case ENUM -> toConstant(string);
            case UUID -> java.util.UUID.fromString(string);
            case DATE -> LocalDate.parse(string);
            case TIME -> LocalTime.parse(string);
            case DATE_TIME -> LocalDateTime.parse(string.replace(' ', 'T'));
            case OFFSET_DATE_TIME -> OffsetDateTime.parse(string.replace(' ', 'T'));
            case INSTANT -> Instant.parse(string.replace(' ', 'T'));
            default -> fromNumber(new BigDecimal(string));
        };
    }

    Object fromDigits(long digits, int scale) {
        if (scale == 0 && kind == Kind.LONG) {
            return digits;
        }
        if (scale == 0 && kind == Kind.INT) {
            return Math.toIntExact(digits);
        }
        if (kind == Kind.DOUBLE
                && digits > -EXACT_IN_DOUBLE
                && digits < EXACT_IN_DOUBLE
                && scale <= Type.COMPACT_DIGITS) {
            // Both are exact as doubles, so the division rounds once.
            return (double) digits / (double) Decimals.powerOfTen(scale);
        }
        return fromNumber(BigDecimal.valueOf(digits, scale));
    }

    Object fromNumber(BigDecimal number) {
        return switch (kind) {
            case BYTE -> number.byteValueExact();
            case SHORT -> number.shortValueExact();
            case INT -> number.intValueExact();
            case LONG -> number.longValueExact();
            case FLOAT -> number.floatValue();
            case DOUBLE -> number.doubleValue();
            case BIG_INTEGER -> toInteger(number);
            default -> number;
        };
    }

    /** Returns whether {@link #fromTyped} takes the values of a type. Those of any other go by their text. */
    boolean takes(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> kind == Kind.BOOLEAN;
            case INT, DECIMAL -> kind.isNumber() && type.isFixed();
            case FLOAT -> kind == Kind.FLOAT || kind == Kind.DOUBLE;
            case DOUBLE -> kind == Kind.DOUBLE;
            case DATE -> kind == Kind.DATE;
            case TIME -> kind == Kind.TIME;
            case TIMESTAMP -> kind == (type.utc() ? Kind.INSTANT : Kind.DATE_TIME);
            case BINARY, STRING -> kind == Kind.BYTES;
            default -> false;
        };
    }

    @Nullable
    Object fromTyped(Column column, int index) {
        Type type = column.type();
        long value = column.longs()[index];
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case INT, DECIMAL -> fromDigits(value, type.scale());
            case FLOAT -> toFloating(Float.intBitsToFloat((int) value));
            case DOUBLE -> Double.longBitsToDouble(value);
            case TIME -> LocalTime.ofNanoOfDay(value * Decimals.powerOfTen(IsoTime.NANO_DIGITS - type.scale()));
            case DATE, TIMESTAMP -> time.read(column, index) ? fromTime() : null;
            default -> column.get(index, new Text()).toByteArray();
        };
    }

    /** Returns null if the time that was read last says more or less than the type holds. */
    private @Nullable Object fromTime() {
        return switch (time.form()) {
            case DATE -> kind == Kind.DATE ? LocalDate.ofEpochDay(time.second() / IsoTime.SECONDS_PER_DAY) : null;
            case LOCAL ->
                kind == Kind.DATE_TIME ? LocalDateTime.ofEpochSecond(time.second(), time.nano(), ZoneOffset.UTC) : null;
            case UTC, OFFSET -> kind == Kind.INSTANT ? Instant.ofEpochSecond(time.second(), time.nano()) : null;
        };
    }

    private Object toFloating(float value) {
        if (kind == Kind.FLOAT) {
            return value;
        }
        return (double) value;
    }

    private Object toConstant(String name) {
        Object exact = constants.get(name);
        if (exact != null) {
            return exact;
        }
        List<Integer> places = ColumnNames.find(name, List.copyOf(constants.keySet()));
        require(places.size() == 1);
        return List.copyOf(constants.values()).get(places.get(0));
    }

    private static BigInteger toInteger(BigDecimal number) {
        require(Math.abs((long) number.scale()) <= MAX_EXPONENT);
        return number.toBigIntegerExact();
    }

    private static Character toCharacter(String text) {
        require(text.length() == 1);
        return text.charAt(0);
    }

    private static byte[] toBytes(String text) {
        require(!BINARY_FLAW.matcher(text).find());
        TextBuilder bytes = new TextBuilder();
        Scalars.parseBinary(Text.of(text), bytes);
        return bytes.text().toByteArray();
    }

    private static Boolean toBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }
}
