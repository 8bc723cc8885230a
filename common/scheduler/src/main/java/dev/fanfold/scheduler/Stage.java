package dev.fanfold.scheduler;

import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.scheduler.status.StageStatus;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A stage of a live job. */
final class Stage {
    final Job job;
    final int index;
    final String name;
    final List<Integer> reads;
    final Task[] tasks;

    /** The tasks that wait to be dispatched. */
    final NavigableSet<Task> idle = new TreeSet<>();

    final Set<Attempt> live = new LinkedHashSet<>();

    /** Longest running first. */
    final Set<Attempt> running = new LinkedHashSet<>();

    final RunTimes runTimes = new RunTimes();

    int completed;
    long outputRecords;
    long outputBytes;
    long largestOutputBytes;

    /** How many parts its winners wrote, if it is the last. */
    int parts;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    /** Whether its tasks have run a worker out of memory together. It is found out again after a restart. */
    boolean crowded;

    /** Whether a new plan has replaced this stage. */
    boolean discarded;

    Stage(Job job, int index, PlanSummary.Stage planned) {
        this.job = job;
        this.index = index;
        this.name = planned.name();
        this.reads = planned.reads();
        this.tasks = new Task[planned.tasks()];
        for (int task = 0; task < tasks.length; task++) {
            tasks[task] = new Task(this, task, index == 0 ? 0 : job.versionFloor);
            idle.add(tasks[task]);
        }
    }

    boolean complete() {
        return completed == tasks.length;
    }

    StageStatus status() {
        double done = completed;
        for (Attempt attempt : running) {
            done += attempt.task.live.get(0) == attempt ? attempt.progress : 0;
        }
        return new StageStatus(
                index,
                name,
                tasks.length,
                running.size(),
                completed,
                done / tasks.length,
                startedAt,
                finishedAt,
                outputRecords,
                outputBytes,
                largestOutputBytes);
    }
}
