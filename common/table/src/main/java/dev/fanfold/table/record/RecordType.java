package dev.fanfold.table.record;

import dev.fanfold.api.UsageException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the records of one class, and takes them apart. None is cached, which would keep a job's classes loaded. */
final class RecordType {
    private final List<Component> components = new ArrayList<>();
    private final Constructor<?> constructor;

    record Component(String name, JavaType type, Method accessor) {
        /** Returns its value in a record, outside any {@code Optional}. */
        @Nullable
        Object valueIn(Object record) {
            try {
                return type.unwrap(accessor.invoke(record));
            } catch (ReflectiveOperationException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
            }
        }

        String label() {
            return accessor.getDeclaringClass().getSimpleName() + "." + name;
        }

        /** Returns the label and the type, as the start of a sentence. */
        String describe() {
            return label() + " has the type " + accessor.getGenericReturnType().getTypeName();
        }
    }

    private RecordType(Class<?> type, Map<Class<?>, RecordType> known) {
        known.put(type, this);
        List<Class<?>> parameters = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            components.add(
                    new Component(component.getName(), JavaType.of(component.getGenericType(), known), accessor));
            parameters.add(component.getType());
        }
        try {
            constructor = type.getDeclaredConstructor(parameters.toArray(new Class<?>[0]));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
        constructor.setAccessible(true);
    }

    static RecordType of(Class<?> type) {
        return of(type, new HashMap<>());
    }

    static RecordType of(Class<?> type, Map<Class<?>, RecordType> known) {
        RecordType met = known.get(type);
        return met != null ? met : new RecordType(type, known);
    }

    List<Component> components() {
        return components;
    }

    List<String> names() {
        List<String> names = new ArrayList<>();
        for (Component component : components) {
            names.add(component.name());
        }
        return names;
    }

    /** Refuses a record that a row of CSV cannot stand for. */
    void requireFlat() {
        for (Component component : components) {
            if (!component.type().kind().isScalar()) {
                throw new UsageException(component.describe() + ", which a column of CSV or TSV cannot hold. Make it a"
                        + " String, a number, a boolean, an enum, a UUID, a date or a time. JSON Lines and Parquet"
                        + " also hold lists, maps and records.");
            }
        }
    }

    Object make(@Nullable Object[] arguments) throws Mismatch {
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new Mismatch(constructor.getDeclaringClass().getSimpleName() + " refused it: " + e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
