package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.protocol.JobSpec;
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
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionTemplate;

/** The store as one coordinator sees it during one term. Once a later term has begun, it can change nothing. */
public final class JpaStateStore implements StateStore {
    private static final int JOBS_PER_QUERY = 100;

    private final int term;
    private final RowWriter writer;
    private final JobRepository jobs;
    private final TaskRepository tasks;
    private final AttemptRepository attempts;
    private final TransactionTemplate snapshots;

    JpaStateStore(
            int term,
            RowWriter writer,
            JobRepository jobs,
            TaskRepository tasks,
            AttemptRepository attempts,
            TransactionTemplate snapshots) {
        this.term = term;
        this.writer = writer;
        this.jobs = jobs;
        this.tasks = tasks;
        this.attempts = attempts;
        this.snapshots = snapshots;
    }

    @Override
    public void commit(Changes changes) {
        writer.commit(term, changes);
    }

    @Override
    public void checkOwner() {
        writer.checkTerm(term);
    }

    @Override
    public List<StoredJob> loadLive() {
        return jobs.live().stream().map(this::withTasks).toList();
    }

    @Override
    public Optional<StoredJob> load(String jobId) {
        return jobs.findById(jobId).map(this::withTasks);
    }

    @Override
    public Optional<JobRow> job(String jobId) {
        return jobs.findById(jobId).map(JobEntity::toRow);
    }

    @Override
    public Optional<JobRow> jobNamed(String name) {
        return jobs.named(name).map(JobEntity::toRow);
    }

    @Override
    public Optional<JobRow> jobRequested(String requestKey) {
        return jobs.requested(requestKey).map(JobEntity::toRow);
    }

    @Override
    public Page<JobStatus> jobs(@Nullable JobState state, long offset, int limit) {
        return snapshots.execute(transaction -> state == null
                ? new Page<>(parse(jobs.statuses(offset, limit), JobStatus.class), jobs.total())
                : new Page<>(
                        parse(jobs.statusesIn(state.name(), offset, limit), JobStatus.class),
                        jobs.totalIn(state.name())));
    }

    /** As {@link #jobs}, but only those that have a text, in any letter case, in their name or that of what they run. */
    public Page<JobStatus> search(String text, @Nullable JobState state, long offset, int limit) {
        // PostgreSQL takes no NUL in a text.
        String wanted = text.toLowerCase(Locale.ROOT).replace('\0', ' ');
        String inState = state == null ? "" : state.name();
        return snapshots.execute(transaction -> new Page<>(
                parse(jobs.statusesMatching(wanted, inState, offset, limit), JobStatus.class),
                jobs.totalMatching(wanted, inState)));
    }

    @Override
    public List<TaskRow> tasks(String jobId, int stage, int fromTask, int limit) {
        return tasks.ofStage(jobId, stage, fromTask, limit).stream()
                .map(TaskEntity::toRow)
                .toList();
    }

    @Override
    public Page<AttemptStatus> attempts(
            String jobId, @Nullable Integer stage, AttemptFilter filter, long offset, int limit) {
        int first = stage == null ? 0 : stage;
        int last = stage == null ? Integer.MAX_VALUE : stage;
        boolean irregular = filter == AttemptFilter.IRREGULAR;
        boolean withLog = filter == AttemptFilter.WITH_LOG;
        return snapshots.execute(transaction -> new Page<>(
                parse(attempts.matching(jobId, first, last, irregular, withLog, offset, limit), AttemptStatus.class),
                attempts.totalMatching(jobId, first, last, irregular, withLog)));
    }

    @Override
    public List<JobRow> dueForCleanUp(Instant now, int limit) {
        return jobs.dueForCleanUp(now.toEpochMilli(), limit).stream()
                .map(JobEntity::toRow)
                .toList();
    }

    @Override
    public List<String> prunable(Instant finishedBefore, int keep, int limit) {
        return jobs.prunable(finishedBefore.toEpochMilli(), keep, limit);
    }

    /** Returns the attempts of a range of tasks in task and version order, at a cost that the range alone decides. */
    public List<AttemptStatus> attemptsOfTasks(String jobId, int stage, int fromTask, int toTaskExclusive) {
        return parse(attempts.ofTasks(jobId, stage, fromTask, toTaskExclusive), AttemptStatus.class);
    }

    /** Visits the spec of each job that may still run: those that are live, and those that can be retried. */
    public void forEachRunnableSpec(Consumer<JobSpec> visitor) {
        List<JobEntity> batch = jobs.notSucceeded("", JOBS_PER_QUERY);
        while (!batch.isEmpty()) {
            List<JobRow> rows = batch.stream().map(JobEntity::toRow).toList();
            rows.forEach(row -> visitor.accept(row.spec()));
            batch = jobs.notSucceeded(rows.get(rows.size() - 1).id(), JOBS_PER_QUERY);
        }
    }

    private StoredJob withTasks(JobEntity job) {
        JobRow row = job.toRow();
        return new StoredJob(
                row,
                tasks.ofJob(row.id()).stream().map(TaskEntity::toRow).toList(),
                parse(attempts.live(row.id()), AttemptStatus.class));
    }

    private static <T> List<T> parse(List<String> documents, Class<T> type) {
        return documents.stream().map(json -> Json.MAPPER.readValue(json, type)).toList();
    }
}
