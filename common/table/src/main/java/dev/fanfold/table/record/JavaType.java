package dev.fanfold.table.record;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The type of a component, or of a value inside one.
 *
 * @param declared the type inside the {@code Optional}, if there is one
 * @param arguments a list's element, or a map's key and value
 */
record JavaType(
        Kind kind,
        Type declared,
        boolean optional,
        List<JavaType> arguments,
        @Nullable RecordType members) {
    /** Takes the records that have been met so far, since one may hold itself. */
    static JavaType of(Type type, Map<Class<?>, RecordType> records) {
        return type instanceof ParameterizedType generic && generic.getRawType() == Optional.class
                ? of(generic.getActualTypeArguments()[0], true, records)
                : of(type, false, records);
    }

    private static JavaType of(Type type, boolean optional, Map<Class<?>, RecordType> records) {
        if (type instanceof Class<?> plain && plain.getTypeParameters().length == 0) {
            Kind kind = Kind.of(plain);
            RecordType members = kind == Kind.RECORD ? RecordType.of(plain, records) : null;
            return new JavaType(kind, type, optional, List.of(), members);
        }
        if (type instanceof ParameterizedType generic) {
            Kind kind = Kind.of((Class<?>) generic.getRawType());
            List<JavaType> arguments = new ArrayList<>();
            for (Type argument : generic.getActualTypeArguments()) {
                arguments.add(of(argument, records));
            }
            if (kind == Kind.LIST || (kind == Kind.MAP && arguments.get(0).canBeKey())) {
                return new JavaType(kind, type, optional, arguments, null);
            }
        }
        return new JavaType(Kind.OTHER, type, optional, List.of(), null);
    }

    /** Returns the class of a scalar or a record. */
    Class<?> plain() {
        return (Class<?>) declared;
    }

    RecordType record() {
        return requireNonNull(members);
    }

    boolean isPrimitive() {
        return declared instanceof Class<?> plain && plain.isPrimitive();
    }

    /** Returns what stands in a record for a value, or for none. */
    @Nullable
    Object wrap(@Nullable Object value) {
        return optional ? Optional.ofNullable(value) : value;
    }

    @Nullable
    Object unwrap(@Nullable Object value) {
        return optional && value != null ? ((Optional<?>) value).orElse(null) : value;
    }

    String simpleName() {
        return declared instanceof Class<?> plain ? plain.getSimpleName() : declared.getTypeName();
    }

    private boolean canBeKey() {
        return kind.isScalar() && kind != Kind.BYTES && !optional;
    }
}
