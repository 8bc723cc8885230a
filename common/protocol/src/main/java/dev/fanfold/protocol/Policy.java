package dev.fanfold.protocol;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a job's tasks are scheduled. What is null depends on {@link PlanSummary#sideEffects}.
 *
 * @param attempts how often one task may fail in user code or time out
 * @param taskTimeout how long an attempt may go without reading or emitting
 * @param priority higher goes first
 */
public record Policy(
        int attempts,
        @Nullable Duration taskTimeout,
        @Nullable Boolean backups,
        int priority) {
    public static final Policy DEFAULT = new Policy(4, null, null, 0);
}
