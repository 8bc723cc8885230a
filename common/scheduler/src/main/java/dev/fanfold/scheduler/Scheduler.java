package dev.fanfold.scheduler;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.KnownWorker;
import dev.fanfold.scheduler.status.Load;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All decisions on all live jobs. One thread sets the time, passes in a batch of events, and calls {@link #decide}. If
 * that decision cannot be stored, the instance is thrown away and a new one {@linkplain #recover recovers} from the rows.
 *
 * <p>An {@code outputKey} is a job's output directory in a form that starts with the key of each directory above it.
 * A method that throws {@link RequestException} has changed nothing.
 */
public final class Scheduler {
    private static final long FLUSH_STARTS_MILLIS = 1000;
    private static final long UNFINISHED_COMMIT_PAUSE_MILLIS = 2000;

    private final Timers timers = new Timers();
    private final Journal journal = new Journal();
    private final LiveJobs jobs = new LiveJobs();
    private final Workers workers = new Workers();
    private final long leaseMillis;
    private final Leases leases;
    private final LiveAttempts attempts;
    private final Dispatch dispatch;
    private final Backups backups;
    private final Endings endings;
    private final Retries retries;
    private final Withdrawals withdrawals;
    private final Barrier barrier;
    private final Winners winners;
    private final Admission admission;
    private final Reports reports;
    private long startsFlushedAt;

    public Scheduler(SchedulerSettings settings, long nowMillis) {
        timers.advanceTo(nowMillis);
        FairShare fairShare = new FairShare();
        startsFlushedAt = nowMillis;
        leaseMillis = settings.leaseMillis();
        leases = new Leases(leaseMillis, timers);
        attempts = new LiveAttempts(journal, timers, leases, fairShare);
        dispatch = new Dispatch(journal, workers, fairShare, attempts);
        backups = new Backups(settings.backups(), timers, journal, workers, attempts, dispatch);
        endings = new Endings(settings, timers, journal, jobs, fairShare, attempts);
        retries = new Retries(settings, timers, journal, attempts, endings);
        withdrawals = new Withdrawals(timers, workers, fairShare, attempts, retries);
        barrier = new Barrier(settings, timers, journal, fairShare, endings);
        winners = new Winners(timers, journal, attempts, barrier, endings);
        admission = new Admission(settings.maxLiveJobs(), timers, journal, jobs, attempts, barrier);
        reports = new Reports(timers, journal, jobs, attempts, leases, retries, winners, barrier);
    }

    /** Sets the time of the events that follow. */
    public void advanceTo(long nowMillis) {
        timers.advanceTo(nowMillis);
    }

    /** Resumes a live job. All such calls come before any event. */
    public void recover(StoredJob job, @Nullable String outputKey) {
        admission.recover(job, outputKey);
    }

    public void submit(String jobId, JobSpec spec, @Nullable String requestKey, @Nullable String outputKey) {
        admission.submit(jobId, spec, requestKey, outputKey);
    }

    /** Revives a job, whose rows must hold every decision so far. */
    public void retry(StoredJob job, @Nullable String outputKey) {
        admission.retry(job, outputKey);
    }

    /** Cancels a job if it is live. */
    public void cancel(String jobId) {
        Job job = jobs.get(jobId);
        if (job != null) {
            endings.cancel(job);
        }
    }

    public void report(Report report) {
        if (report instanceof Report.Finished finished) {
            reports.finished(finished);
        } else if (report instanceof Report.Started started) {
            reports.started(started);
        } else if (report instanceof Report.Heartbeat heartbeat) {
            workers.heard(heartbeat, timers.now());
            reports.heartbeat(heartbeat);
        } else if (report instanceof Report.Echo echo) {
            checkLeases(echo.sentAtMillis());
        } else if (report instanceof Report.Redelivered redelivered) {
            reports.redelivered(redelivered.attempt());
        } else if (report instanceof Report.ManifestLost lost) {
            reports.manifestLost(lost);
        } else {
            workers.left(((Report.Left) report).worker());
        }
    }

    private void checkLeases(long heardThrough) {
        leases.echoed();
        if (!leases.inGrace(heardThrough)) {
            workers.loseSilentSince(heardThrough - leaseMillis, timers.now());
        }
        for (Attempt silent = leases.firstExpiredBy(heardThrough);
                silent != null;
                silent = leases.firstExpiredBy(heardThrough)) {
            retries.expired(silent);
        }
    }

    /** Ends pauses, looks for stragglers and starts a lease check. It is due several times a second. */
    public void tick() {
        timers.runDue();
        dispatch.fillWindow();
        backups.launch(jobs.all());
        boolean withdraw = withdrawals.isDue(jobs.all());
        long publishedThrough = withdraw || leases.anyInQueue() ? attempts.lastSerial() : 0;
        journal.add(new Effect.Probe(timers.now(), publishedThrough, withdraw));
        if (timers.now() - startsFlushedAt >= FLUSH_STARTS_MILLIS) {
            startsFlushedAt = timers.now();
            journal.flushStarts();
        }
    }

    /** The broker held no task after an {@link Effect.Probe}. */
    public void queueSeenEmpty(long publishedThrough) {
        leases.leftQueueThrough(publishedThrough);
    }

    /** An {@link Effect.Probe} emptied the queue, and found the messages of these attempts there. */
    public void withdrawn(List<AttemptId> found, long publishedThrough) {
        withdrawals.done(found, publishedThrough);
        queueSeenEmpty(publishedThrough);
    }

    public void manifestStored(String jobId, long ticket, URI manifest) {
        Job job = waitingFor(jobId, ticket);
        if (job != null) {
            barrier.stored(job, manifest);
        }
    }

    public void manifestFailed(String jobId, long ticket, String message) {
        Job job = waitingFor(jobId, ticket);
        if (job != null) {
            barrier.failed(job, message);
        }
    }

    /** An {@link Effect.Audit} did not find these tasks' files. */
    public void filesMissing(String jobId, int stage, Map<Integer, URI> missing) {
        Job job = jobs.get(jobId);
        if (job != null) {
            winners.audited(job, stage, missing);
        }
    }

    public void commitEnded(String jobId, long ticket, CommitOutcome outcome) {
        Job job = waitingFor(jobId, ticket);
        if (job == null) {
            return;
        }
        if (outcome instanceof CommitOutcome.Done done) {
            endings.committed(job, done.note());
        } else if (outcome instanceof CommitOutcome.PartLost lost) {
            job.state = JobState.RUNNING;
            winners.lost(job.lastStage().tasks[lost.task()], lost.message());
        } else if (outcome instanceof CommitOutcome.Refused refused) {
            endings.fail(job, Failure.of(FailureKind.USAGE, refused.message()));
        } else if (outcome instanceof CommitOutcome.Unfinished) {
            timers.after(UNFINISHED_COMMIT_PAUSE_MILLIS, () -> endings.beginCommit(job));
        } else {
            endings.commitFailed(job, ((CommitOutcome.Failed) outcome).message());
        }
    }

    private @Nullable Job waitingFor(String jobId, long ticket) {
        Job job = jobs.get(jobId);
        return job != null && job.ticket == ticket ? job : null;
    }

    /** Dispatches what there is room for, and returns all that has followed from the events since the last call. */
    public Decision decide() {
        dispatch.fillWindow();
        return journal.drain();
    }

    /** Returns a job if it is live. */
    public Optional<JobStatus> status(String jobId) {
        Job job = jobs.get(jobId);
        return job == null ? Optional.empty() : Optional.of(job.status());
    }

    /** Returns the live job that has this request key or, failing that, this name. */
    public Optional<JobRow> submittedAs(@Nullable String name, @Nullable String requestKey) {
        Job job = jobs.submittedAs(name, requestKey);
        return job == null ? Optional.empty() : Optional.of(job.row());
    }

    public List<WorkerStatus> workers() {
        return workers.statuses();
    }

    /** Returns the {@link #workers}, and those that were lost lately. */
    public List<KnownWorker> knownWorkers() {
        return workers.known(timers.now());
    }

    /** Returns what a heartbeat last said of an attempt, if that is running. */
    public Optional<Report.Held> activity(AttemptId id) {
        return Optional.ofNullable(attempts.get(id)).map(attempt -> attempt.latest);
    }

    public Load load() {
        int unfinished = 0;
        for (Job job : jobs.all()) {
            unfinished += job.unfinishedTasks();
        }
        return new Load(
                jobs.all().size(),
                workers.count(),
                workers.slots(),
                attempts.queued(),
                attempts.running(),
                unfinished - attempts.runningTasks());
    }
}
