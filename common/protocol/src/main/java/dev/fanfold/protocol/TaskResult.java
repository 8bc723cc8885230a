package dev.fanfold.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** How one execution ended. Every text in it is bounded, so that it fits a message. */
public sealed interface TaskResult {
    /** The plan task succeeded. */
    record Planned(TaskOutput output, PlanSummary plan) implements TaskResult {}

    /** Any other task succeeded. */
    record Completed(TaskOutput output) implements TaskResult {}

    /**
     * The execution failed.
     *
     * @param message a few lines for the user: the cause, the place and what to do
     * @param trace a stack trace, shown by default only for {@link FailureKind#USER_CODE}
     */
    record Failed(
            FailureKind kind,
            String message,
            @Nullable String trace,
            @Nullable URI log) implements TaskResult {}

    /** The file of an upstream winner is missing or corrupt. For the plan, {@code stage} and {@code task} are 0. */
    record LostInput(int stage, int task, int version, String message) implements TaskResult {}

    /** The execution was told to stop, and did. */
    record Stopped() implements TaskResult {}
}
