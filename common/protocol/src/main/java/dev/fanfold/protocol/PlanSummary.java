package dev.fanfold.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler needs to know of a plan. Stage 0 is the plan task itself, so {@code stages.get(0)} is stage 1.
 * Stages run one after another, and the tasks of the last one write the parts of the result.
 *
 * @param sideEffects whether tasks run external commands, and so get no backups and no timeout by default
 * @param hadoopNames whether parts are named {@code part-00000} and not {@code mr-out-0}
 * @param notes lines for the summary, such as the files that were passed over
 * @param guesses whether a late task may find that all tasks must run again, and write something else
 * @param overLimit the job's own words, if any, between the number of its bad records and the limit that they exceed
 */
public record PlanSummary(
        List<Stage> stages,
        boolean sideEffects,
        boolean hadoopNames,
        long inputFiles,
        long inputBytes,
        List<String> notes,
        @Nullable Boolean guesses,
        @Nullable String overLimit) {
    public PlanSummary withNote(String note) {
        List<String> all = new ArrayList<>(notes);
        all.add(note);
        return new PlanSummary(stages, sideEffects, hadoopNames, inputFiles, inputBytes, all, guesses, overLimit);
    }

    /**
     * One stage.
     *
     * @param tasks at least 1
     * @param reads the earlier stages whose output its tasks read; empty if they read the job's input
     */
    public record Stage(String name, int tasks, List<Integer> reads) {}
}
