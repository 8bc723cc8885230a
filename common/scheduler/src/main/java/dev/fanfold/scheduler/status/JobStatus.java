package dev.fanfold.scheduler.status;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment.
 *
 * @param id lower-case letters and digits; later jobs have greater ids
 * @param job the built-in job's name, or the class name
 * @param script the name of the script, if the job runs one
 * @param name the user's label
 * @param output null if the result is one ordered stream
 * @param progress from 0 to 1
 * @param stages the plan task as stage 0 and, once it is done, the stages that it found
 * @param counters summed over winning attempts, in name order
 * @param notes lines for the summary
 * @param skipped the place and cause of the first {@link #MAX_SKIPPED} bad records
 * @param parts how many parts the result has; 0 until the job has succeeded
 * @param failure set exactly when the job has failed
 */
public record JobStatus(
        String id,
        String job,
        @Nullable String script,
        @Nullable String name,
        JobState state,
        int priority,
        @Nullable URI output,
        Instant submittedAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        double progress,
        List<StageStatus> stages,
        long inputFiles,
        long inputBytes,
        Map<String, Long> counters,
        AttemptTotals attempts,
        List<String> notes,
        List<String> skipped,
        int parts,
        @Nullable Failure failure) {
    public static final int MAX_SKIPPED = 1000;

    /** Returns what the job runs, as people know it: a script, a built-in job or a class. */
    public String program() {
        return script == null ? job : script;
    }
}
