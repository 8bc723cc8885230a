package dev.fanfold.scheduler;

import org.jspecify.annotations.Nullable;

/** How an {@link Effect.Commit} ended. */
public sealed interface CommitOutcome {
    /** The result is whole. The note, if any, is a line for the summary. */
    record Done(@Nullable String note) implements CommitOutcome {}

    /** A winner's part, or a file that it added to the output, is gone. */
    record PartLost(int task, String message) implements CommitOutcome {}

    /** The output directory may not be replaced. */
    record Refused(String message) implements CommitOutcome {}

    /** Storage failed, and another try may succeed. */
    record Failed(String message) implements CommitOutcome {}

    /** Storage failed, and the earlier output may be partly replaced. There is no way back, so the job must not fail. */
    record Unfinished(String message) implements CommitOutcome {}
}
