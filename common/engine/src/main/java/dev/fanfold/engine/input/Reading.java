package dev.fanfold.engine.input;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.unstable.read.Format;
import java.util.function.Function;

/** What a stage makes of its input files. */
public sealed interface Reading<T> {
    /** Records, in some format. */
    record Parsed<T>(Format<T> format) implements Reading<T> {}

    /** The files themselves, unopened. */
    record Unread<T>(Function<InputFile, T> asRecord) implements Reading<T> {}

    default boolean reports() {
        return !(this instanceof Parsed<T> parsed) || parsed.format().reports();
    }

    default boolean skippable() {
        return !(this instanceof Parsed<T> parsed) || parsed.format().skippable();
    }
}
