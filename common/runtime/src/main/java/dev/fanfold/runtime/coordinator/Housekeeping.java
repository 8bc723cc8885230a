package dev.fanfold.runtime.coordinator;

import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.LongSupplier;

/**
 * Deletes what ended jobs leave: scratch data when it is due, rows and logs when they are old, and orphans. It is called
 * on the owning thread, where it changes only the rows of ended jobs, and deletes files off it.
 */
final class Housekeeping {
    static final long ROUND_MILLIS = 2000;
    static final long SEARCH_MILLIS = 30_000;
    static final long SWEEP_MILLIS = 600_000;
    private static final int JOBS_PER_ROUND = 50;

    private final StateStore store;
    private final JobFiles files;
    private final Lanes lanes;
    private final CoordinatorSettings settings;
    private final LongSupplier clock;
    private final BlockingQueue<JobRun> cleaned = new LinkedBlockingQueue<>();
    private long nextRound;
    private long nextSearch;
    private long nextSweep;

    Housekeeping(StateStore store, JobFiles files, Lanes lanes, CoordinatorSettings settings, LongSupplier clock) {
        this.store = store;
        this.files = files;
        this.lanes = lanes;
        this.settings = settings;
        this.clock = clock;
        this.nextRound = clock.getAsLong() + ROUND_MILLIS;
    }

    /** Deletes as much as a stored row allows, which is nothing if its job is live. */
    void ended(JobRow job) {
        JobState state = job.status().state();
        Instant cleanUpAt = job.cleanUpAt();
        JobRun run = JobRun.of(job);
        if (state.ended() && (cleanUpAt == null || cleanUpAt.toEpochMilli() <= clock.getAsLong())) {
            lanes.run(job.id(), "deleting the scratch data of job " + job.id(), () -> {
                files.deleteParts(run);
                files.deleteWork(run);
                cleaned.add(run);
            });
        } else if (state == JobState.SUCCEEDED) {
            lanes.run(job.id(), "deleting the shuffle files of job " + job.id(), () -> files.deleteWork(run));
        }
    }

    /** An attempt that outlived its job may have made the job's directories again. */
    void heardFrom(String jobId) {
        lanes.run(jobId, "looking up job " + jobId, () -> store.job(jobId).ifPresent(this::ended));
    }

    /** Gives up a streamed result before its time. */
    void release(JobRow job) {
        if (job.status().state() == JobState.SUCCEEDED && job.cleanUpAt() != null) {
            JobRow released = job.withCleanUpAt(Instant.ofEpochMilli(clock.getAsLong()));
            store.commit(changes(List.of(released), List.of()));
            ended(released);
        }
    }

    void runIfDue() {
        long now = clock.getAsLong();
        if (now < nextRound) {
            return;
        }
        nextRound = now + ROUND_MILLIS;
        recordCleaned();
        if (now >= nextSearch) {
            nextSearch = now + SEARCH_MILLIS;
            store.dueForCleanUp(Instant.ofEpochMilli(now), JOBS_PER_ROUND * 20).forEach(this::ended);
            prune(now);
        }
        if (now >= nextSweep) {
            nextSweep = now + SWEEP_MILLIS;
            lanes.run("/orphans", "deleting orphaned scratch data", () -> files.deleteOrphans(store));
        }
    }

    private void recordCleaned() {
        Map<String, JobRow> rows = new TreeMap<>();
        for (JobRun run = cleaned.poll(); run != null; run = cleaned.poll()) {
            JobRow job = store.job(run.jobId()).orElse(null);
            if (job != null && job.run() == run.run() && job.cleanUpAt() != null) {
                rows.put(job.id(), job.withCleanUpAt(null));
            }
        }
        if (!rows.isEmpty()) {
            store.commit(changes(List.copyOf(rows.values()), List.of()));
        }
    }

    private void prune(long now) {
        Instant finishedBefore = Instant.ofEpochMilli(now).minus(settings.keepHistory());
        List<String> old = store.prunable(finishedBefore, settings.maxHistoryJobs(), JOBS_PER_ROUND);
        if (!old.isEmpty()) {
            store.commit(changes(List.of(), old));
        }
        if (old.size() == JOBS_PER_ROUND) {
            nextSearch = now;
        }
        for (String jobId : old) {
            lanes.run("/logs", "deleting the logs of job " + jobId, () -> files.deleteLogs(jobId));
        }
    }

    private static Changes changes(List<JobRow> jobs, List<String> deleted) {
        return new Changes(jobs, List.of(), List.of(), List.of(), deleted);
    }
}
