package dev.fanfold.api;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes a record as its components in turn; see {@link Codec#of}. */
final class RecordCodec<R extends Record> implements Codec<R> {
    private final Class<R> type;
    private final Constructor<R> constructor;
    private final List<Method> accessors = new ArrayList<>();
    private final List<Codec<Object>> codecs = new ArrayList<>();

    /** {@code enclosing} holds the records that this one is a component of, to refuse a type that contains itself. */
    RecordCodec(Class<R> type, List<Class<?>> enclosing) {
        if (enclosing.contains(type)) {
            throw new UsageException("Codec.of cannot encode " + type.getName() + ", since it contains itself.");
        }
        this.type = type;
        List<Class<?>> path = new ArrayList<>(enclosing);
        path.add(type);
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] parameters = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            parameters[i] = components[i].getType();
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            accessors.add(accessor);
            codecs.add(ComponentCodecs.of(components[i].getGenericType(), path));
        }
        try {
            constructor = type.getDeclaredConstructor(parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
        constructor.setAccessible(true);
    }

    @Override
    public Text encode(R value, TextBuilder scratch) {
        TextBuilder component = new TextBuilder();
        for (int i = 0; i < codecs.size(); i++) {
            ComponentCodecs.append(codecs.get(i), component(value, i), component, scratch);
        }
        return scratch.text();
    }

    @Override
    public R decode(Text bytes) {
        @Nullable Object[] components = new Object[codecs.size()];
        ComponentCodecs.Reader reader = new ComponentCodecs.Reader(bytes);
        for (int i = 0; i < components.length; i++) {
            components[i] = reader.next(codecs.get(i));
        }
        try {
            return constructor.newInstance(components);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot construct " + type.getName(), e);
        }
    }

    @Override
    public void format(R value, TextBuilder out) {
        for (int i = 0; i < codecs.size(); i++) {
            if (i > 0) {
                out.append(' ');
            }
            ComponentCodecs.format(codecs.get(i), component(value, i), out);
        }
    }

    private @Nullable Object component(R value, int index) {
        try {
            return accessors.get(index).invoke(value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot call " + accessors.get(index), e);
        }
    }
}
