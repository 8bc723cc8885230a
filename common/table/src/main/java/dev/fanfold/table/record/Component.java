package dev.fanfold.table.record;

import dev.fanfold.api.Row;
import dev.fanfold.api.UsageException;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Messages;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns one column of a row into one component of a record. An empty value is null, unless it is a string. */
final class Component {
    private static final Map<Class<?>, Function<BigDecimal, Object>> FROM_NUMBER = Map.of(
            Long.class, BigDecimal::longValueExact,
            Integer.class, BigDecimal::intValueExact,
            Short.class, BigDecimal::shortValueExact,
            Byte.class, BigDecimal::byteValueExact,
            Double.class, BigDecimal::doubleValue,
            Float.class, BigDecimal::floatValue,
            BigInteger.class, BigDecimal::toBigIntegerExact,
            BigDecimal.class, number -> number);

    private static final Map<Class<?>, Function<String, Object>> FROM_TEXT = Map.of(
            String.class,
            text -> text,
            Boolean.class,
            Component::toBoolean,
            UUID.class,
            UUID::fromString,
            LocalDate.class,
            LocalDate::parse,
            LocalTime.class,
            LocalTime::parse,
            LocalDateTime.class,
            text -> LocalDateTime.parse(text.replace(' ', 'T')),
            OffsetDateTime.class,
            text -> OffsetDateTime.parse(text.replace(' ', 'T')),
            Instant.class,
            text -> Instant.parse(text.replace(' ', 'T')));

    private final String name;
    private final Class<?> type;
    private final boolean optional;
    private final int index;
    private final @Nullable Function<BigDecimal, Object> fromNumber;
    private final Function<String, Object> fromText;

    /** Adds the component's name to the columns or to the numbers. */
    Component(RecordComponent component, List<String> columns, List<String> numbers) {
        name = component.getName();
        optional = component.getType() == Optional.class;
        type = optional
                        && component.getGenericType() instanceof ParameterizedType generic
                        && generic.getActualTypeArguments()[0] instanceof Class<?> argument
                ? argument
                : component.getType();
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        fromNumber = FROM_NUMBER.get(boxed);
        fromText = FROM_TEXT.getOrDefault(boxed, this::toConstant);
        if (fromNumber == null && !FROM_TEXT.containsKey(boxed) && !type.isEnum()) {
            throw new UsageException("A CSV column cannot be read into "
                    + component.getGenericType().getTypeName()
                    + ", the type of " + component.getDeclaringRecord().getSimpleName() + "." + name
                    + ". Make it a String, a number, a boolean, an enum, a UUID, a date or a time.");
        }
        List<String> names = fromNumber == null ? columns : numbers;
        index = names.size();
        names.add(name);
    }

    /** Throws what the JDK's parsers throw if the value does not fit. */
    @Nullable
    Object read(Row row) {
        Object value;
        if (fromNumber != null) {
            BigDecimal number = row.number(index);
            value = number == null ? null : fromNumber.apply(number);
        } else {
            String whole = row.get(index).toString();
            String text = type == String.class ? whole : whole.strip();
            value = text.isEmpty() && (optional || type != String.class) ? null : fromText.apply(text);
        }
        if (value == null && type.isPrimitive()) {
            throw new IllegalArgumentException();
        }
        return optional ? Optional.ofNullable(value) : value;
    }

    String describeMismatch(Row row) {
        BigDecimal number = fromNumber == null ? null : row.number(index);
        String value = fromNumber == null ? row.get(index).toString() : number == null ? "" : number.toPlainString();
        if (value.isBlank()) {
            return "the column " + Messages.quote(name) + " is empty, which " + type + " cannot be. Give the component"
                    + " a boxed type or an Optional.";
        }
        String expected = type.isEnum()
                ? "is none of " + Arrays.toString(type.getEnumConstants())
                : "cannot be read as " + type.getSimpleName();
        String hint = type.getPackageName().equals("java.time") ? " Dates and times must follow ISO 8601." : "";
        return Messages.quote(value) + " in the column " + Messages.quote(name) + " " + expected + "." + hint;
    }

    private Object toConstant(String text) {
        Object[] constants = type.getEnumConstants();
        List<Integer> places = ColumnNames.find(
                text,
                Arrays.stream(constants)
                        .map(constant -> ((Enum<?>) constant).name())
                        .toList());
        if (places.size() != 1) {
            throw new IllegalArgumentException();
        }
        return constants[places.get(0)];
    }

    private static Boolean toBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }
}
