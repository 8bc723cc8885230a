package dev.fanfold.scheduler;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A live job. */
final class Job {
    final String id;
    final JobSpec spec;
    final @Nullable String requestKey;
    final @Nullable String outputKey;
    final Instant submittedAt;
    final List<Stage> stages = new ArrayList<>();
    final Tally tally = new Tally();

    /** The plans that were lost, doubted or retried since the job was admitted. The plan task is told of them. */
    final List<Assignment.Winner> plansSetAside = new ArrayList<>();

    JobState state = JobState.QUEUED;
    int run = 1;
    int versionFloor;
    int highestVersion;

    @Nullable
    PlanSummary plan;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    @Nullable
    Instant cleanUpAt;

    @Nullable
    Failure failure;

    /** The earliest stage that is not complete. No other dispatches tasks. */
    @Nullable
    Stage current;

    /** The current stage's manifest, once it is stored. */
    @Nullable
    URI manifest;

    /** Names the manifest or the commit that the job waits for. */
    long ticket;

    /** How often a manifest or the commit has failed since a task last completed. */
    int storageFailures;

    int liveAttempts;
    long lastTurn;

    Job(String id, JobSpec spec, @Nullable String requestKey, @Nullable String outputKey, Instant submittedAt) {
        this.id = id;
        this.spec = spec;
        this.requestKey = requestKey;
        this.outputKey = outputKey;
        this.submittedAt = submittedAt;
        stages.add(new Stage(this, 0, new PlanSummary.Stage("plan", 1, List.of())));
    }

    /** Replaces every stage after the plan task. */
    void adopt(PlanSummary summary) {
        while (stages.size() > 1) {
            stages.remove(stages.size() - 1).discarded = true;
        }
        plan = summary;
        for (PlanSummary.Stage stage : summary.stages()) {
            stages.add(new Stage(this, stages.size(), stage));
        }
    }

    /** Makes a task run again. What was made from its output stands, unless the new output differs. */
    void setAside(Task task) {
        TaskOutput output = task.requireOutput();
        if (task == planTask()) {
            plansSetAside.add(new Assignment.Winner(task.winner, output.location()));
        }
        task.lostChecksum = output.checksum();
        task.forfeit();
    }

    Task planTask() {
        return stages.get(0).tasks[0];
    }

    Stage lastStage() {
        return stages.get(stages.size() - 1);
    }

    @Nullable
    Task task(int stage, int index) {
        boolean exists = stage >= 0 && stage < stages.size() && index >= 0 && index < stages.get(stage).tasks.length;
        return exists ? stages.get(stage).tasks[index] : null;
    }

    int unfinishedTasks() {
        int count = 0;
        for (Stage stage : stages) {
            count += stage.tasks.length - stage.completed;
        }
        return count;
    }

    boolean hasSideEffects() {
        return plan != null && plan.sideEffects();
    }

    JobRun jobRun() {
        return new JobRun(id, run, spec);
    }

    JobRow row() {
        return new JobRow(status(), spec, requestKey, plan, run, versionFloor, cleanUpAt);
    }

    JobStatus status() {
        List<StageStatus> statuses = new ArrayList<>();
        double progress = 0;
        for (Stage stage : stages) {
            StageStatus status = stage.status();
            statuses.add(status);
            progress += stage.index == 0 ? 0 : status.progress();
        }
        OutputSpec output = spec.output();
        return new JobStatus(
                id,
                spec.job(),
                spec.script(),
                spec.name(),
                state,
                spec.policy().priority(),
                output == null ? null : output.directory(),
                submittedAt,
                startedAt,
                finishedAt,
                progress / Math.max(1, stages.size() - 1),
                statuses,
                plan == null ? 0 : plan.inputFiles(),
                plan == null ? 0 : plan.inputBytes(),
                tally.counters(),
                tally.attempts(),
                plan == null ? List.of() : plan.notes(),
                tally.skipped(),
                state == JobState.SUCCEEDED ? lastStage().parts : 0,
                failure);
    }
}
