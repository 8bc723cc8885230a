package dev.fanfold.runtime.store;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store of a local run. It keeps its rows for as long as the process lives, and nobody else can take it over. */
public final class InMemoryStateStore implements StateStore {
    private final NavigableMap<String, Rows> jobs = new TreeMap<>();

    private static final class Rows {
        JobRow job;
        final NavigableMap<Key, TaskRow> tasks = new TreeMap<>();
        final NavigableMap<Key, AttemptStatus> attempts = new TreeMap<>();

        Rows(JobRow job) {
            this.job = job;
        }

        StoredJob stored() {
            List<AttemptStatus> live = attempts.values().stream()
                    .filter(attempt -> attempt.state().live())
                    .toList();
            return new StoredJob(job, List.copyOf(tasks.values()), live);
        }
    }

    private record Key(int stage, int task, int version) implements Comparable<Key> {
        static Key of(AttemptId id) {
            return new Key(id.stage(), id.task(), id.version());
        }

        @Override
        public int compareTo(Key other) {
            if (stage != other.stage) {
                return Integer.compare(stage, other.stage);
            }
            return task != other.task ? Integer.compare(task, other.task) : Integer.compare(version, other.version);
        }
    }

    @Override
    public synchronized void commit(Changes changes) {
        for (JobRow job : changes.jobs()) {
            Rows rows = jobs.get(job.id());
            if (rows == null) {
                jobs.put(job.id(), new Rows(job));
            } else {
                rows.job = job;
            }
        }
        for (TaskRow task : changes.tasks()) {
            requireNonNull(jobs.get(task.jobId())).tasks.put(new Key(task.stage(), task.task(), 0), task);
        }
        for (AttemptStatus attempt : changes.attempts()) {
            requireNonNull(jobs.get(attempt.id().jobId())).attempts.put(Key.of(attempt.id()), attempt);
        }
        for (Changes.StaleReport stale : changes.staleReports()) {
            Rows rows = jobs.get(stale.attempt().jobId());
            if (rows != null) {
                rows.attempts.computeIfPresent(
                        Key.of(stale.attempt()),
                        (key, attempt) -> attempt.state().abandoned() ? attempt.withStaleReport(stale.at()) : attempt);
            }
        }
        for (String deleted : changes.deletedJobs()) {
            jobs.remove(deleted);
        }
    }

    @Override
    public void checkOwner() {}

    @Override
    public synchronized List<StoredJob> loadLive() {
        List<StoredJob> live = new ArrayList<>();
        for (Rows rows : jobs.values()) {
            if (!rows.job.status().state().ended()) {
                live.add(rows.stored());
            }
        }
        return live;
    }

    @Override
    public synchronized Optional<StoredJob> load(String jobId) {
        return Optional.ofNullable(jobs.get(jobId)).map(Rows::stored);
    }

    @Override
    public synchronized Optional<JobRow> job(String jobId) {
        Rows rows = jobs.get(jobId);
        return rows == null ? Optional.empty() : Optional.of(rows.job);
    }

    @Override
    public synchronized Optional<JobRow> jobNamed(String name) {
        return newestFirst()
                .filter(job -> name.equals(job.spec().name()))
                .filter(job ->
                        job.status().state() != JobState.FAILED && job.status().state() != JobState.CANCELLED)
                .findFirst();
    }

    @Override
    public synchronized Optional<JobRow> jobRequested(String requestKey) {
        return newestFirst().filter(job -> requestKey.equals(job.requestKey())).findFirst();
    }

    @Override
    public synchronized Page<JobStatus> jobs(@Nullable JobState state, long offset, int limit) {
        return page(
                newestFirst().map(JobRow::status).filter(job -> state == null || job.state() == state), offset, limit);
    }

    @Override
    public synchronized List<TaskRow> tasks(String jobId, int stage, int fromTask, int limit) {
        Rows rows = jobs.get(jobId);
        List<TaskRow> found = new ArrayList<>();
        if (rows != null) {
            Iterator<TaskRow> tasks = rows.tasks
                    .subMap(new Key(stage, fromTask, 0), new Key(stage + 1, 0, 0))
                    .values()
                    .iterator();
            while (tasks.hasNext() && found.size() < limit) {
                found.add(tasks.next());
            }
        }
        return found;
    }

    @Override
    public synchronized Page<AttemptStatus> attempts(
            String jobId, @Nullable Integer stage, AttemptFilter filter, long offset, int limit) {
        Stream<AttemptStatus> matching = Stream.ofNullable(jobs.get(jobId))
                .flatMap(rows -> rows.attempts.values().stream())
                .filter(attempt -> stage == null || attempt.id().stage() == stage)
                .filter(attempt -> switch (filter) {
                    case ALL -> true;
                    case IRREGULAR -> attempt.irregular();
                    case WITH_LOG -> attempt.log() != null;
                });
        return page(matching, offset, limit);
    }

    @Override
    public synchronized List<JobRow> dueForCleanUp(Instant now, int limit) {
        return newestFirst()
                .filter(job -> job.cleanUpAt() != null && !job.cleanUpAt().isAfter(now))
                .sorted(Comparator.comparing(job -> requireNonNull(job.cleanUpAt())))
                .limit(limit)
                .toList();
    }

    @Override
    public synchronized List<String> prunable(Instant finishedBefore, int keep, int limit) {
        List<String> ids = new ArrayList<>();
        int later = jobs.size();
        for (Rows rows : jobs.values()) {
            later--;
            Instant finishedAt = rows.job.status().finishedAt();
            if (finishedAt != null
                    && rows.job.cleanUpAt() == null
                    && (later >= keep || finishedAt.isBefore(finishedBefore))
                    && ids.size() < limit) {
                ids.add(rows.job.id());
            }
        }
        return ids;
    }

    private Stream<JobRow> newestFirst() {
        return jobs.descendingMap().values().stream().map(rows -> rows.job);
    }

    private static <T> Page<T> page(Stream<T> matching, long offset, int limit) {
        List<T> all = matching.toList();
        return new Page<>(all.stream().skip(offset).limit(limit).toList(), all.size());
    }
}
