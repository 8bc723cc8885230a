package dev.fanfold.jobs.join;

import dev.fanfold.api.Text;
import dev.fanfold.table.batch.Batch;
import org.jspecify.annotations.Nullable;

/** Finds the right rows that match the left ones. */
interface Partners {
    /** Starts on a batch of the left side, from which it drops no row. */
    void start(Batch left, JoinKeys keys);

    /** Moves to a row of the batch. Rows come in order. */
    void seek(int row);

    /** Returns the row's next partner as it is encoded, borrowed, or null. They come in the right side's order. */
    @Nullable
    Text next();

    /** Is called after the task's last row, even if it had none. */
    default void finish() {}
}
