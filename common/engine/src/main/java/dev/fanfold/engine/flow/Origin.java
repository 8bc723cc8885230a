package dev.fanfold.engine.flow;

import dev.fanfold.engine.input.Reading;
import java.util.List;

/** What a stage reads. */
public sealed interface Origin {
    /** One of the job's inputs. */
    record FromFiles(String input, Reading<?> reading) implements Origin {}

    /** One shuffle, or the two of a join. The first decides how both are partitioned. */
    record FromShuffles(List<Exchange<?, ?>> shuffles) implements Origin {}
}
