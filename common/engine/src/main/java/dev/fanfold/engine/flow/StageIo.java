package dev.fanfold.engine.flow;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.task.TaskResources;

/** Where a stage's steps get their records. */
public interface StageIo {
    TaskResources resources();

    /** Reads the task's input files. */
    <T> void readInput(Reading<T> reading, Emitter<T> out) throws Exception;

    /** Opens the task's partition of the stage's first or, in a join, second shuffle. */
    Run readShuffle(int side);

    /** Opens the task's partition of all the stage's shuffles as one. */
    Run readShuffles();

    /** Opens what an earlier stage has shared with all tasks, or has sent to this one. */
    Run readSide(int stage, Exchange<?, ?> exchange, boolean shared);

    /** Returns an input that the job has said its tasks read by themselves. */
    Hooks.WholeInput whole(String input);

    /** Returns whether only the keys are wanted, as they are emitted. */
    boolean isSampling();

    /** Returns whether records may be skipped, so that all they emit must go through {@link #stage}. */
    boolean needsStaging();

    /** Returns a sink that passes on only what records emit that are not skipped. One task calls it once. */
    PairSink stage(PairSink out);

    /** Is for real tasks only, since a job that has units has side effects and so is never sampled. */
    default WorkUnits units() {
        throw new IllegalStateException("A sample has no units.");
    }
}
