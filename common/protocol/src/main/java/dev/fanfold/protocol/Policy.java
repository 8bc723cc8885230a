package dev.fanfold.protocol;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a job's tasks are scheduled. What is null depends on {@link PlanSummary#sideEffects}.
 *
 * @param attempts how often one task may fail in user code or time out
 * @param taskTimeout how long an attempt may go without reading or emitting
 * @param priority higher goes first
 * @param resume which earlier runs' work may be used again; null for none
 */
public record Policy(
        int attempts,
        @Nullable Duration taskTimeout,
        @Nullable Boolean backups,
        int priority,
        @Nullable Resume resume) {
    /** What an earlier run must have in common with a job, besides its options. */
    public enum Resume {
        SAME_FILES,
        /** Its jars and side files may differ. */
        ANY_FILES
    }

    public static final Policy DEFAULT = new Policy(4, null, null, 0);

    /** Makes one that reuses nothing. */
    public Policy(int attempts, @Nullable Duration taskTimeout, @Nullable Boolean backups, int priority) {
        this(attempts, taskTimeout, backups, priority, null);
    }
}
