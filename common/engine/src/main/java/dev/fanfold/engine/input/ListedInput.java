package dev.fanfold.engine.input;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.engine.failure.Failures;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** An input that a task reads from its start, beside its own slices. */
public final class ListedInput implements Hooks.WholeInput {
    private final InputReader own;
    private final Consumer<Consumer<Slice>> files;

    /** Ends the reading. */
    private static final class Enough extends RuntimeException {
        Enough() {
            super(null, null, false, false);
        }
    }

    /** Takes the task's own reader, and what passes on each of the input's files. */
    public ListedInput(InputReader own, Consumer<Consumer<Slice>> files) {
        this.own = own;
        this.files = files;
    }

    @Override
    public long storedBytes() {
        long[] sum = {0};
        files.accept(file -> sum[0] += file.bytes());
        return sum[0];
    }

    @Override
    public <T> void read(Format<T> format, Predicate<T> wantsMore) {
        InputReader reader = own.beside();
        Reading<T> reading = new Reading.Parsed<>(format);
        Emitter<T> out = record -> {
            if (!wantsMore.test(record)) {
                throw new Enough();
            }
        };
        try {
            files.accept(file -> {
                try {
                    reader.read(file, reading, out, bytes -> {});
                } catch (Exception e) {
                    throw Failures.<RuntimeException>unchecked(e);
                }
            });
        } catch (Enough enough) {
            // The rest is not wanted.
        }
    }
}
