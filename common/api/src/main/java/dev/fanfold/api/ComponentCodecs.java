package dev.fanfold.api;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Codecs for the components of a record, and how they are strung together: a byte that is 0 for null and otherwise 1,
 * then the value as a {@linkplain TextBuilder#appendField field}.
 */
final class ComponentCodecs {
    private static final Map<Class<?>, Codec<?>> SCALARS = Map.ofEntries(
            Map.entry(String.class, Codec.STRING),
            Map.entry(byte[].class, Codec.BYTES),
            Map.entry(Text.class, new Converted<Text, byte[]>(Codec.BYTES, Text::toByteArray, Text::of)),
            Map.entry(Long.class, Codec.LONG),
            Map.entry(Integer.class, asLong(Integer::longValue, Long::intValue)),
            Map.entry(Short.class, asLong(Short::longValue, Long::shortValue)),
            Map.entry(Byte.class, asLong(Byte::longValue, Long::byteValue)),
            Map.entry(Character.class, asLong((Character c) -> (long) c.charValue(), n -> (char) n.intValue())),
            Map.entry(Boolean.class, asLong((Boolean b) -> b ? 1L : 0L, n -> n != 0)),
            Map.entry(LocalDate.class, asLong(LocalDate::toEpochDay, LocalDate::ofEpochDay)),
            Map.entry(Double.class, Codec.DOUBLE),
            Map.entry(Float.class, new Converted<>(Codec.DOUBLE, Float::doubleValue, Double::floatValue)),
            Map.entry(BigDecimal.class, new DecimalCodec()),
            Map.entry(
                    Instant.class,
                    new Converted<Instant, List<Long>>(
                            new OfList<>(Codec.LONG),
                            time -> List.of(time.getEpochSecond(), (long) time.getNano()),
                            parts -> Instant.ofEpochSecond(parts.get(0), parts.get(1)))));

    private ComponentCodecs() {}

    @SuppressWarnings("unchecked") // Each codec is chosen by the type of the values that it will be given.
    static Codec<Object> of(Type type, List<Class<?>> enclosing) {
        return (Codec<Object>) find(type, enclosing);
    }

    private static Codec<?> find(Type type, List<Class<?>> enclosing) {
        if (type instanceof Class<?> plain) {
            Codec<?> scalar = SCALARS.get(MethodType.methodType(plain).wrap().returnType());
            if (scalar != null) {
                return scalar;
            }
            if (plain.isRecord()) {
                return new RecordCodec<>(plain.asSubclass(Record.class), enclosing);
            }
            if (plain.isEnum()) {
                List<?> constants = List.of(plain.getEnumConstants());
                return asLong((Object value) -> (long) constants.indexOf(value), n -> constants.get(n.intValue()));
            }
        } else if (type instanceof ParameterizedType generic) {
            if (generic.getRawType() == List.class) {
                return new OfList<>(of(generic.getActualTypeArguments()[0], enclosing));
            }
            if (generic.getRawType() == Optional.class) {
                return new OfOptional<>(new OfList<>(of(generic.getActualTypeArguments()[0], enclosing)));
            }
        }
        throw new UsageException("Codec.of cannot encode a " + type.getTypeName() + ", which "
                + enclosing.get(enclosing.size() - 1).getName() + " has. Use another type, or write a Codec.");
    }

    static <T> void append(Codec<T> codec, @Nullable T value, TextBuilder scratch, TextBuilder out) {
        if (value == null) {
            out.appendByte(0);
        } else {
            out.appendByte(1).appendField(codec.encode(value, scratch.clear()));
        }
    }

    static <T> void format(Codec<T> codec, @Nullable T value, TextBuilder out) {
        if (value != null) {
            codec.format(value, out);
        }
    }

    private static <T> Codec<T> asLong(Function<T, Long> toLong, Function<Long, T> fromLong) {
        return new Converted<>(Codec.LONG, toLong, fromLong);
    }

    /** Reads what {@link #append} wrote. No component's codec borrows, so one buffer serves them all. */
    static final class Reader {
        private final Text bytes;
        private final TextBuilder field = new TextBuilder();
        private int position;

        Reader(Text bytes) {
            this.bytes = bytes;
        }

        boolean hasNext() {
            return position < bytes.length();
        }

        <T> @Nullable T next(Codec<T> codec) {
            if (bytes.byteAt(position++) == 0) {
                return null;
            }
            position = field.clear().readField(bytes, position);
            return codec.decode(field.text());
        }
    }

    private record Converted<T, S>(Codec<S> stored, Function<T, S> toStored, Function<S, T> fromStored)
            implements Codec<T> {
        @Override
        public Text encode(T value, TextBuilder scratch) {
            return stored.encode(toStored.apply(value), scratch);
        }

        @Override
        public T decode(Text bytes) {
            return fromStored.apply(stored.decode(bytes));
        }

        @Override
        public void format(T value, TextBuilder out) {
            out.append(value instanceof Text text ? text : Text.of(value.toString()));
        }
    }

    private record OfList<T>(Codec<T> elements) implements Codec<List<T>> {
        @Override
        public Text encode(List<T> list, TextBuilder scratch) {
            TextBuilder element = new TextBuilder();
            for (T value : list) {
                append(elements, value, element, scratch);
            }
            return scratch.text();
        }

        @Override
        public List<T> decode(Text bytes) {
            List<T> list = new ArrayList<>();
            for (Reader reader = new Reader(bytes); reader.hasNext(); ) {
                list.add(reader.next(elements));
            }
            return list;
        }

        @Override
        public void format(List<T> list, TextBuilder out) {
            boolean first = true;
            for (T value : list) {
                ComponentCodecs.format(elements, value, first ? out : out.append(','));
                first = false;
            }
        }
    }

    private record OfOptional<T>(OfList<T> lists) implements Codec<Optional<T>> {
        @Override
        public Text encode(Optional<T> value, TextBuilder scratch) {
            return lists.encode(value.stream().toList(), scratch);
        }

        @Override
        public Optional<T> decode(Text bytes) {
            return lists.decode(bytes).stream().findFirst();
        }

        @Override
        public void format(Optional<T> value, TextBuilder out) {
            lists.format(value.stream().toList(), out);
        }
    }
}
