package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides how a job ends, and how long its scratch data stays. */
final class Endings {
    static final int MAX_COMMIT_FAILURES = 6;

    private final SchedulerSettings settings;
    private final Timers timers;
    private final Journal journal;
    private final LiveJobs jobs;
    private final FairShare fairShare;
    private final LiveAttempts attempts;
    private long lastTicket;

    Endings(
            SchedulerSettings settings,
            Timers timers,
            Journal journal,
            LiveJobs jobs,
            FairShare fairShare,
            LiveAttempts attempts) {
        this.settings = settings;
        this.timers = timers;
        this.journal = journal;
        this.jobs = jobs;
        this.fairShare = fairShare;
        this.attempts = attempts;
    }

    long nextTicket() {
        return ++lastTicket;
    }

    /** The state is stored before the output is touched, so that a restart finishes what was begun. */
    void beginCommit(Job job) {
        List<TaskOutput> parts = new ArrayList<>();
        for (Task task : job.lastStage().tasks) {
            parts.add(task.requireOutput());
        }
        job.state = JobState.COMMITTING;
        job.current = null;
        job.manifest = null;
        job.ticket = nextTicket();
        journal.changed(job);
        journal.add(new Effect.Commit(
                job.jobRun(), job.ticket, parts, requireNonNull(job.plan).hadoopNames()));
    }

    void committed(Job job, @Nullable String note) {
        if (note != null) {
            job.plan = requireNonNull(job.plan).withNote(note);
        }
        end(job, JobState.SUCCEEDED, job.spec.output() == null);
    }

    void commitFailed(Job job, String why) {
        if (++job.storageFailures < MAX_COMMIT_FAILURES) {
            timers.after(settings.backoffAfter(job.storageFailures), () -> beginCommit(job));
        } else {
            // Only the clean-up puts back earlier output that a broken commit has moved aside, so it must not wait.
            job.failure = Failure.of(FailureKind.ENVIRONMENT, why);
            end(job, JobState.FAILED, false);
        }
    }

    void fail(Task culprit, Failure failure) {
        culprit.failedJob = true;
        journal.changed(culprit);
        fail(culprit.stage.job, failure);
    }

    /** Finished tasks are kept for a retry, unless the cure is other input or other options, which need a new plan. */
    void fail(Job job, Failure failure) {
        job.failure = failure;
        boolean curable = failure.kind() != FailureKind.USAGE && failure.kind() != FailureKind.BAD_INPUT;
        end(job, JobState.FAILED, curable && hasFinishedTasks(job));
    }

    private static boolean hasFinishedTasks(Job job) {
        return job.stages.stream().skip(1).anyMatch(stage -> stage.completed > 0);
    }

    void cancel(Job job) {
        if (job.state == JobState.COMMITTING) {
            throw new RequestException(
                    RequestException.Reason.CONFLICT,
                    "Job " + job.id
                            + " has finished its tasks and is committing its output; it is too late to cancel it.");
        }
        end(job, JobState.CANCELLED, hasFinishedTasks(job));
    }

    private void end(Job job, JobState state, boolean keepScratch) {
        job.state = state;
        job.finishedAt = timers.instant();
        job.cleanUpAt = timers.instant().plusMillis(keepScratch ? settings.keepScratchMillis() : 0);
        job.current = null;
        job.manifest = null;
        job.ticket = 0;
        for (Stage stage : job.stages) {
            attempts.endAll(stage.live, AttemptState.CANCELLED, "The job ended.");
        }
        fairShare.reconsider(job);
        jobs.remove(job);
        journal.changed(job);
    }
}
