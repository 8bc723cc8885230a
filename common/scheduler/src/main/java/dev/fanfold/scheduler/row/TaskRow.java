package dev.fanfold.scheduler.row;

import dev.fanfold.protocol.TaskOutput;
import org.jspecify.annotations.Nullable;

/**
 * A task. It has no row until it is first dispatched.
 *
 * @param version the latest that was given out
 * @param winner the version whose output stands for the task, or 0
 * @param output the winner's
 * @param runMillis how long the winner ran
 * @param lostChecksum of output that later stages may have read and that is being computed again
 */
public record TaskRow(
        String jobId,
        int stage,
        int task,
        TaskState state,
        int version,
        Spent spent,
        int winner,
        @Nullable TaskOutput output,
        long runMillis,
        @Nullable Long lostChecksum) {

    /** What the task has used of each of its budgets. */
    public record Spent(int failures, int losses, int lossesAlone, int recomputes, int backups) {
        public static final Spent NOTHING = new Spent(0, 0, 0, 0, 0);
    }
}
