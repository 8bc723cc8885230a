package dev.fanfold.scheduler;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Blame;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether a worker's report counts, which it does only for a live version, and passes it on. */
final class Reports {
    private final Timers timers;
    private final Journal journal;
    private final LiveJobs jobs;
    private final LiveAttempts attempts;
    private final Leases leases;
    private final Retries retries;
    private final Winners winners;
    private final Barrier barrier;

    Reports(
            Timers timers,
            Journal journal,
            LiveJobs jobs,
            LiveAttempts attempts,
            Leases leases,
            Retries retries,
            Winners winners,
            Barrier barrier) {
        this.timers = timers;
        this.journal = journal;
        this.jobs = jobs;
        this.attempts = attempts;
        this.leases = leases;
        this.retries = retries;
        this.winners = winners;
        this.barrier = barrier;
    }

    void heartbeat(Report.Heartbeat heartbeat) {
        for (Report.Held held : heartbeat.held()) {
            held(held, heartbeat.worker());
        }
        for (String jobId : Objects.requireNonNullElse(heartbeat.jobs(), List.<String>of())) {
            if (jobs.get(jobId) == null) {
                journal.stop(AttemptId.wholeJob(jobId));
            }
        }
        // A worker that has yet to take tasks has missed earlier stops, perhaps for the job that ended its last life.
        if (heartbeat.problem() != null) {
            for (Attempt obsolete : leases.obsolete()) {
                journal.stop(obsolete.id);
            }
        }
    }

    void started(Report.Started report) {
        Attempt attempt = liveOrStopped(report.attempt());
        if (attempt != null) {
            attempts.runs(attempt, report.worker(), timeOf(report.atMillis()));
        }
    }

    private void held(Report.Held held, String worker) {
        Attempt attempt = liveOrStopped(held.attempt());
        if (attempt == null) {
            return;
        }
        if (held.waiting()) {
            leases.renew(attempt);
            hear(attempt, Attempt.Heard.WAITING);
        } else {
            attempts.runs(attempt, worker, timeOf(held.startedAtMillis()));
            attempt.latest = held;
            attempt.progress = held.progress() > 0 ? Math.min(1, held.progress()) : 0;
            if (!held.place().isEmpty()) {
                attempt.task.place = held.place();
            }
        }
    }

    /** Returns an attempt that a worker holds if it is live, and otherwise has it stopped unless it has won. */
    private @Nullable Attempt liveOrStopped(AttemptId id) {
        Attempt attempt = attempts.get(id);
        if (attempt == null && !isWinner(id)) {
            journal.stop(id);
        }
        return attempt;
    }

    /** A report may have waited out a restart in the broker, so its own time counts, unless that is yet to come. */
    private long timeOf(@Nullable Long reportedMillis) {
        return reportedMillis == null ? timers.now() : Math.min(reportedMillis, timers.now());
    }

    void redelivered(AttemptId id) {
        Attempt attempt = attempts.get(id);
        if (attempt != null) {
            leases.cut(attempt);
            hear(attempt, Attempt.Heard.REDELIVERED);
        }
    }

    private static void hear(Attempt attempt, Attempt.Heard news) {
        if (news.compareTo(attempt.heard) > 0) {
            attempt.heard = news;
        }
    }

    void manifestLost(Report.ManifestLost report) {
        Attempt attempt = attempts.get(report.attempt());
        if (attempt != null) {
            Job job = attempt.job();
            attempt.worker = report.worker();
            retries.free(attempt, AttemptState.RETURNED, report.message());
            if (job.manifest != null && job.manifest.equals(attempt.manifest)) {
                barrier.failed(job, report.message());
            }
        }
    }

    void finished(Report.Finished report) {
        if (report.blame() != null && report.result() instanceof TaskResult.Failed harm) {
            blamed(report, report.blame(), harm);
            return;
        }
        Attempt attempt = attempts.get(report.attempt());
        if (attempt == null) {
            stale(report.attempt());
            return;
        }
        TaskResult result = report.result();
        long endedAt = Math.max(timeOf(report.atMillis()), Math.max(attempt.queuedAt, attempt.startedAt));
        attempt.finishedAt = Instant.ofEpochMilli(endedAt);
        if (result instanceof TaskResult.Stopped) {
            attempt.worker = report.worker();
            retries.free(attempt, AttemptState.RETURNED, "Its worker handed it back.");
            return;
        }
        attempts.runs(attempt, report.worker(), endedAt - report.runMillis());
        boolean planTask = attempt.id.stage() == 0;
        if (result instanceof TaskResult.Completed completed && !planTask) {
            winners.completed(attempt, completed.output(), null, report.runMillis());
        } else if (result instanceof TaskResult.Planned planned && planTask && isSound(planned.plan())) {
            winners.completed(attempt, planned.output(), planned.plan(), report.runMillis());
        } else if (result instanceof TaskResult.Failed failed) {
            retries.failed(attempt, failed);
        } else if (result instanceof TaskResult.LostInput lost) {
            lostInput(attempt, lost);
        } else {
            senseless(attempt, "a result that does not fit the task");
        }
    }

    /** The attempt need not be live: a full heap outlasts leases, and a job's threads outlast its tasks. */
    private void blamed(Report.Finished report, Blame blame, TaskResult.Failed harm) {
        AttemptId id = report.attempt();
        Job job = jobs.get(id.jobId());
        Task task = job == null || job.state == JobState.COMMITTING ? null : job.task(id.stage(), id.task());
        if (task == null) {
            return;
        }
        Attempt attempt = attempts.get(id);
        if (attempt != null) {
            attempts.runs(attempt, report.worker(), timers.now() - report.runMillis());
        }
        if (blame == Blame.CULPRIT) {
            retries.convict(task, id, harm);
        } else {
            task.stage.crowded |= blame == Blame.CROWD;
            retries.suspect(task, id, harm);
        }
    }

    private void lostInput(Attempt reader, TaskResult.LostInput lost) {
        Task source = lost.stage() < reader.id.stage() ? reader.job().task(lost.stage(), lost.task()) : null;
        // A reader is not told the plan's version.
        int version = lost.stage() == 0 ? reader.planVersion : lost.version();
        if (source == null || version > source.version || (version <= 0 && lost.stage() > 0)) {
            senseless(reader, "the loss of an input that it does not have");
            return;
        }
        retries.free(reader, AttemptState.RETURNED, lost.message());
        if (source.output != null && source.winner == version) {
            winners.lost(source, lost.message());
        }
    }

    private void senseless(Attempt attempt, String what) {
        String message =
                "Worker " + attempt.worker + " reported " + what + ". Check that it runs the coordinator's release.";
        retries.failed(attempt, new TaskResult.Failed(FailureKind.ENVIRONMENT, message, null, null));
    }

    private static boolean isSound(PlanSummary plan) {
        int index = 1;
        for (PlanSummary.Stage stage : plan.stages()) {
            for (int read : stage.reads()) {
                if (read < 1 || read >= index) {
                    return false;
                }
            }
            if (stage.tasks() < 1) {
                return false;
            }
            index++;
        }
        return !plan.stages().isEmpty();
    }

    private void stale(AttemptId id) {
        if (isWinner(id)) {
            return;
        }
        journal.staleReport(id, timers.now());
        Job job = jobs.get(id.jobId());
        if (job != null) {
            job.tally.staleReports++;
            journal.changed(job);
        }
    }

    private boolean isWinner(AttemptId id) {
        Job job = jobs.get(id.jobId());
        Task task = job == null ? null : job.task(id.stage(), id.task());
        return task != null && task.winner == id.version();
    }
}
