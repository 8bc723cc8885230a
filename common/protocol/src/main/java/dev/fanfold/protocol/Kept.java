package dev.fanfold.protocol;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its finished work, and where it may look for that of earlier runs. Anything there may be missing
 * or damaged at any time, and is then done again.
 *
 * @param own the only directory that the run writes to
 * @param earlier the directories of runs of the same job, newest first; none unless the job resumes
 * @param note for the summary: why nothing is reused, or nothing kept
 */
public record Kept(URI own, List<URI> earlier, @Nullable String note) {
    /** An entry for each finished task. */
    public static final String TASKS = "tasks/";

    /** An entry for each finished unit of a task, and what the unit printed. */
    public static final String UNITS = "units/";

    /** Shuffle files. */
    public static final String MAPS = "maps/";

    /** Parts and added files, until they are in the job's output. */
    public static final String HELD = "held/";

    /** Returns the name of a run's plan. */
    public static String plan(boolean guesses) {
        return guesses ? "plan-guess" : "plan";
    }
}
