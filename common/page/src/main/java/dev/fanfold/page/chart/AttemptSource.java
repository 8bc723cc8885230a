package dev.fanfold.page.chart;

import dev.fanfold.scheduler.status.AttemptStatus;
import java.util.List;

/** Reads a job's attempts a stretch at a time. */
@FunctionalInterface
public interface AttemptSource {
    /** Returns the attempts of one stage's tasks from {@code fromTask} up to, but without, {@code toTask}. */
    List<AttemptStatus> read(String jobId, int stage, int fromTask, int toTask);
}
