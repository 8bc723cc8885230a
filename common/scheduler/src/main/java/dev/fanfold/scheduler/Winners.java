package dev.fanfold.scheduler;

import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import java.net.URI;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides whose output stands for a task, and what must run again when that output is lost. */
final class Winners {
    static final int MAX_RECOMPUTES = 4;
    static final int MAX_JOB_COUNTERS = 2 * Counters.MAX_COUNTERS;
    private static final int BAD_RECORDS_SHOWN = 5;

    private final Timers timers;
    private final Journal journal;
    private final LiveAttempts attempts;
    private final Barrier barrier;
    private final Endings endings;

    Winners(Timers timers, Journal journal, LiveAttempts attempts, Barrier barrier, Endings endings) {
        this.timers = timers;
        this.journal = journal;
        this.attempts = attempts;
        this.barrier = barrier;
        this.endings = endings;
    }

    /**
     * Makes a live attempt its task's winner.
     *
     * @param plan given exactly for the plan task
     */
    void completed(Attempt attempt, TaskOutput output, @Nullable PlanSummary plan, long runMillis) {
        Task task = attempt.task;
        Job job = attempt.job();
        attempt.output = output;
        attempt.log = output.log();
        attempts.end(attempt, AttemptState.SUCCEEDED, null);
        attempts.endAll(task.live, AttemptState.SUPERSEDED, "Another attempt finished first.");
        task.win(attempt.id.version(), output, runMillis);
        job.storageFailures = 0;

        boolean differs = task.lostChecksum != null && task.lostChecksum != output.checksum();
        task.lostChecksum = null;
        if (differs) {
            revokeReadersOf(task);
        }
        if (plan != null && (differs || job.plan == null)) {
            job.versionFloor = job.plan == null ? job.versionFloor : job.highestVersion;
            job.adopt(plan);
        }
        if (task.stage.complete()) {
            task.stage.finishedAt = timers.instant();
            journal.changed(job);
        }
        Failure overLimit = overLimit(job);
        if (overLimit != null) {
            endings.fail(job, overLimit);
        } else {
            barrier.advance(job);
        }
    }

    /** Runs a task again because its winner's output is gone. Its readers stand until the new output is known. */
    void lost(Task task, String why) {
        Job job = task.stage.job;
        boolean firstOfItsStage = task.stage.complete();
        job.setAside(task);
        journal.changed(task);
        journal.changed(job);
        if (task.recomputes == MAX_RECOMPUTES) {
            String message = why + "\nThe output of " + task.label() + " was lost " + (MAX_RECOMPUTES + 1)
                    + " times. Check the scratch storage, and that all workers share it.";
            endings.fail(task, Failure.of(FailureKind.ENVIRONMENT, message));
            return;
        }
        task.recomputes++;
        job.tally.recomputed++;
        if (firstOfItsStage && task.stage.completed > 0) {
            audit(task.stage);
        }
        barrier.advance(job);
    }

    /** Files seldom go alone, and readers would find their loss only one at a time. */
    private void audit(Stage stage) {
        Map<Integer, TaskOutput> winners = new TreeMap<>();
        for (Task task : stage.tasks) {
            if (task.output != null) {
                winners.put(task.index, task.output);
            }
        }
        journal.add(new Effect.Audit(stage.job.jobRun(), stage.index, winners));
    }

    void audited(Job job, int stage, Map<Integer, URI> missing) {
        missing.forEach((index, location) -> {
            Task task = job.task(stage, index);
            boolean running = job.state == JobState.QUEUED || job.state == JobState.RUNNING;
            if (running
                    && task != null
                    && task.output != null
                    && task.output.location().equals(location)) {
                lost(task, location + " is missing or has the wrong size.");
            }
        });
    }

    /** Takes back all that was made from the task's earlier output, directly or through other stages. */
    private void revokeReadersOf(Task source) {
        Job job = source.stage.job;
        BitSet tainted = new BitSet();
        tainted.set(source.stage.index);
        for (Stage stage : job.stages.subList(source.stage.index + 1, job.stages.size())) {
            if (tainted.get(0) || stage.reads.stream().anyMatch(tainted::get)) {
                tainted.set(stage.index);
                revoke(stage, "The output of " + source.label() + " was computed again and differs.");
            }
        }
        journal.changed(job);
    }

    private void revoke(Stage stage, String why) {
        for (Attempt attempt : List.copyOf(stage.live)) {
            attempts.end(attempt, AttemptState.REVOKED, why);
            attempts.requeue(attempt.task);
        }
        for (int index = 0; stage.completed > 0; index++) {
            Task task = stage.tasks[index];
            if (task.output != null) {
                task.forfeit();
                journal.changed(task);
            }
        }
    }

    private static @Nullable Failure overLimit(Job job) {
        long badRecords = job.tally.counter(Counters.BAD_RECORDS);
        long allowed = job.spec.read().maxBadRecords();
        if (badRecords > allowed) {
            List<String> skipped = job.tally.skipped();
            String wording = job.plan == null ? null : job.plan.overLimit();
            return Failure.of(
                    FailureKind.BAD_INPUT,
                    "At least " + badRecords
                            + " " + (wording != null ? wording : "records are bad, and the job's limit allows") + " "
                            + allowed + ". Among them:\n"
                            + String.join("\n", skipped.subList(0, Math.min(skipped.size(), BAD_RECORDS_SHOWN))));
        }
        if (job.tally.counterNames() > MAX_JOB_COUNTERS) {
            return Failure.of(
                    FailureKind.USER_CODE,
                    "The job has " + job.tally.counterNames() + " counters, over the limit of " + MAX_JOB_COUNTERS
                            + ". Emit such counts as records instead.");
        }
        return null;
    }
}
