package dev.fanfold.table.plan;

import dev.fanfold.api.Mapper;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A step whose writer is made inside its task, of that task's own emitter, and is finished after it. */
final class WritingStep<T, O, W> implements Mapper<T, O> {
    private final Mapper<? super T, ? super W> step;
    private final Function<O, W> newWriter;
    private final Ending<W> ending;
    private @Nullable W writer;

    /** Passes on what a writer has held back. */
    @FunctionalInterface
    interface Ending<W> {
        void finish(W writer) throws IOException;
    }

    WritingStep(Mapper<? super T, ? super W> step, Function<O, W> newWriter, Ending<W> ending) {
        this.step = step;
        this.newWriter = newWriter;
        this.ending = ending;
    }

    @Override
    public void map(T record, O out) throws Exception {
        step.map(record, writer(out));
    }

    @Override
    public void finish(O out) throws Exception {
        step.finish(writer(out));
        ending.finish(writer(out));
    }

    private W writer(O out) {
        if (writer == null) {
            writer = newWriter.apply(out);
        }
        return writer;
    }
}
