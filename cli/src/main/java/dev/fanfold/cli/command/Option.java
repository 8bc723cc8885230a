package dev.fanfold.cli.command;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An option or operand of a {@link Syntax}, which has its values once the arguments are parsed. */
public final class Option<T> {
    private final String name;
    private final Function<String, T> reader;
    private final List<T> values = new ArrayList<>();

    Option(String name, Function<String, T> reader) {
        this.name = name;
        this.reader = reader;
    }

    /** Returns an option's long name, or an operand's label. */
    public String name() {
        return name;
    }

    public boolean isGiven() {
        return !values.isEmpty();
    }

    /** Returns the values in the order they were given. */
    public List<T> all() {
        return Collections.unmodifiableList(values);
    }

    public @Nullable T orNull() {
        return isGiven() ? get() : null;
    }

    public T or(T fallback) {
        return isGiven() ? get() : fallback;
    }

    /** Returns the value of an option that is given. */
    public T get() {
        return values.get(0);
    }

    void add(String text) {
        values.add(reader.apply(text));
    }
}
