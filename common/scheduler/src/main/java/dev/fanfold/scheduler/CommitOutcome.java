package dev.fanfold.scheduler;

/** How an {@link Effect.Commit} ended. */
public sealed interface CommitOutcome {
    record Done() implements CommitOutcome {}

    /** A winner's part is gone, and the output directory is untouched. */
    record PartLost(int task, String message) implements CommitOutcome {}

    /** The output directory may not be replaced. */
    record Refused(String message) implements CommitOutcome {}

    /** Storage failed, and another try may succeed. */
    record Failed(String message) implements CommitOutcome {}
}
