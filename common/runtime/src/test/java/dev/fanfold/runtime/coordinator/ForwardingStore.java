package dev.fanfold.runtime.coordinator;

import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Passes everything on to another store, so that a test can break one method. */
class ForwardingStore implements StateStore {
    private final StateStore rows;

    ForwardingStore(StateStore rows) {
        this.rows = rows;
    }

    @Override
    public void commit(Changes changes) {
        rows.commit(changes);
    }

    @Override
    public void checkOwner() {
        rows.checkOwner();
    }

    @Override
    public List<StoredJob> loadLive() {
        return rows.loadLive();
    }

    @Override
    public Optional<StoredJob> load(String jobId) {
        return rows.load(jobId);
    }

    @Override
    public Optional<JobRow> job(String jobId) {
        return rows.job(jobId);
    }

    @Override
    public Optional<JobRow> jobNamed(String name) {
        return rows.jobNamed(name);
    }

    @Override
    public Optional<JobRow> jobRequested(String requestKey) {
        return rows.jobRequested(requestKey);
    }

    @Override
    public Page<JobStatus> jobs(JobState state, long offset, int limit) {
        return rows.jobs(state, offset, limit);
    }

    @Override
    public List<TaskRow> tasks(String jobId, int stage, int fromTask, int limit) {
        return rows.tasks(jobId, stage, fromTask, limit);
    }

    @Override
    public Page<AttemptStatus> attempts(String jobId, Integer stage, AttemptFilter filter, long offset, int limit) {
        return rows.attempts(jobId, stage, filter, offset, limit);
    }

    @Override
    public List<JobRow> dueForCleanUp(Instant now, int limit) {
        return rows.dueForCleanUp(now, limit);
    }

    @Override
    public List<String> prunable(Instant finishedBefore, int keep, int limit) {
        return rows.prunable(finishedBefore, keep, limit);
    }
}
