package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.AttemptStatus;
import java.util.List;

/** Reads a job's attempts a stretch at a time. */
@FunctionalInterface
public interface AttemptSource {
    /** Returns the attempts of one stage's tasks from {@code fromTask} up to, but without, {@code toTask}. */
    List<AttemptStatus> read(String jobId, int stage, int fromTask, int toTask);

    /** Returns a source of one job's attempts, which are all at hand. */
    static AttemptSource of(List<AttemptStatus> attempts) {
        return (jobId, stage, fromTask, toTask) -> attempts.stream()
                .filter(attempt -> attempt.id().stage() == stage
                        && attempt.id().task() >= fromTask
                        && attempt.id().task() < toTask)
                .toList();
    }
}
