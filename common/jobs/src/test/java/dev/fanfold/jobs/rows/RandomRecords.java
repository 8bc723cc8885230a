package dev.fanfold.jobs.rows;

import dev.fanfold.api.Text;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes seeded records of any type, full of values that formats and readers are apt to change. */
final class RandomRecords {
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            " x ",
            "NA",
            "NULL",
            "null",
            "NaN",
            "\\N",
            "=1+1",
            "Total",
            "text",
            "other",
            "..",
            ".",
            "a/b",
            "a=b",
            "%41",
            "4,50",
            "1.234",
            "a;b;c",
            "a|b",
            "a\tb\nc\td",
            "\r\n",
            "\n",
            "\"",
            "\\\"x",
            "x\\",
            "# note",
            "{\"a\":1}",
            "\uFEFFx",
            "é語😀",
            "__HIVE_DEFAULT_PARTITION__",
            "Sales by region and year",
            "010",
            "_x");
    private static final List<Double> DOUBLES = List.of(
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            -0.0,
            0.0,
            1.234,
            1e300,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            1e-7,
            100.0);
    private static final List<Long> LONGS = List.of(0L, -1L, 100L, Long.MIN_VALUE, Long.MAX_VALUE, -128L, 1L << 31);
    private static final List<String> DECIMALS = List.of(
            "0", "0.00", "1.50", "1.234", "1E+3", "-1E-12", "0E+2", "123456789012345678901234567890.1234567890123");

    private final Random random;

    RandomRecords(long seed) {
        random = new Random(seed);
    }

    /** One in ten has nothing but nulls. */
    <R extends Record> List<R> list(Class<R> type, int count) {
        List<R> records = new ArrayList<>();
        while (records.size() < count) {
            records.add(type.cast(record(type, random.nextInt(10) == 0)));
        }
        return records;
    }

    private Object record(Class<?> type, boolean nulls) {
        RecordComponent[] components = type.getRecordComponents();
        Object[] values = new Object[components.length];
        Arrays.setAll(values, i -> value(components[i].getGenericType(), nulls));
        try {
            Constructor<?> constructor = type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private @Nullable Object value(Type type, boolean nulls) {
        boolean none = nulls || random.nextInt(6) == 0;
        if (!(type instanceof ParameterizedType generic)) {
            return none && !((Class<?>) type).isPrimitive() ? null : plain((Class<?>) type);
        }
        Type[] arguments = generic.getActualTypeArguments();
        if (generic.getRawType() == Optional.class) {
            return Optional.ofNullable(value(arguments[0], nulls));
        }
        List<@Nullable Object> list = new ArrayList<>();
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            if (arguments.length == 1) {
                list.add(value(arguments[0], false));
            } else {
                map.put(plain((Class<?>) arguments[0]), value(arguments[1], false));
            }
        }
        return none ? null : arguments.length == 1 ? list : map;
    }

    private Object plain(Class<?> type) {
        if (type.isRecord()) {
            return record(type, false);
        }
        long number = random.nextBoolean() ? pick(LONGS) : random.nextLong() >> random.nextInt(64);
        double real = random.nextBoolean() ? pick(DOUBLES) : Double.longBitsToDouble(random.nextLong() >>> 2);
        LocalDateTime time = LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(number), ZoneOffset.UTC);
        return switch (MethodType.methodType(type).wrap().returnType().getSimpleName()) {
            case "String" -> pick(TEXTS);
            case "Text" -> Text.of(pick(TEXTS));
            case "Character" -> pick(List.of('a', ' ', '"', ',', '語'));
            case "byte[]" ->
                random.nextBoolean()
                        ? Text.of(pick(TEXTS)).toByteArray()
                        : BigInteger.valueOf(number).toByteArray();
            case "Boolean" -> random.nextBoolean();
            case "Byte" -> (byte) number;
            case "Short" -> (short) number;
            case "Integer" -> (int) number;
            case "Long" -> number;
            case "Float" -> (float) real;
            case "Double" -> real;
            case "BigInteger" -> BigInteger.valueOf(number).pow(1 + random.nextInt(2));
            case "BigDecimal" -> new BigDecimal(pick(DECIMALS));
            case "UUID" -> new UUID(number, random.nextLong());
            case "LocalDate" -> LocalDate.ofEpochDay(number % 4_000_000);
            case "LocalTime" -> time.toLocalTime();
            case "LocalDateTime" -> time;
            case "OffsetDateTime" -> time.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-8, 9)));
            case "Instant" -> time.toInstant(ZoneOffset.UTC);
            default -> pick(List.of(type.getEnumConstants()));
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Spells a value so that only equal ones look alike, byte arrays included. */
    static String spell(@Nullable Object value) {
        if (value instanceof Record record) {
            List<String> parts = new ArrayList<>();
            for (RecordComponent component : record.getClass().getRecordComponents()) {
                try {
                    parts.add(component.getName() + "="
                            + spell(component.getAccessor().invoke(record)));
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError(e.getMessage(), e);
                }
            }
            return parts.toString();
        }
        if (value instanceof Optional<?> optional) {
            return "?" + spell(optional.orElse(null));
        }
        if (value instanceof List<?> list) {
            return list.stream().map(RandomRecords::spell).toList().toString();
        }
        if (value instanceof Map<?, ?> map) {
            return spell(List.copyOf(map.keySet())) + spell(new ArrayList<>(map.values()));
        }
        return value == null ? "null" : "<" + (value instanceof byte[] bytes ? Arrays.toString(bytes) : value) + ">";
    }
}
