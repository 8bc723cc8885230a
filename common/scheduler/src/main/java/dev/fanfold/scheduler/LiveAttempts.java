package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attempts whose reports count. Every attempt begins, starts and ends here, which keeps the indexes in step. */
final class LiveAttempts {
    private final Map<AttemptId, Attempt> byId = new HashMap<>();
    private final Journal journal;
    private final Timers timers;
    private final Leases leases;
    private final FairShare fairShare;
    private long lastSerial;
    private int running;
    private int runningTasks;
    private long queuedWeight;

    LiveAttempts(Journal journal, Timers timers, Leases leases, FairShare fairShare) {
        this.journal = journal;
        this.timers = timers;
        this.leases = leases;
        this.fairShare = fairShare;
    }

    /** Returns the attempt only if this very version is live. */
    @Nullable
    Attempt get(AttemptId id) {
        return byId.get(id);
    }

    /** Gives the task its next version. */
    Attempt open(Task task, boolean backup, boolean alone, int weight) {
        Job job = task.stage.job;
        boolean retry = !backup && task.version > (task.stage.index == 0 ? 0 : job.versionFloor);
        Attempt attempt = new Attempt(task, ++task.version, ++lastSerial, retry, backup, alone, timers.now());
        job.highestVersion = Math.max(job.highestVersion, task.version);
        job.lastTurn = lastSerial;
        job.tally.dispatched++;
        add(attempt, weight);
        leases.published(attempt);
        journal.changed(attempt);
        return attempt;
    }

    void restore(Task task, AttemptStatus row, int weight) {
        Attempt attempt = new Attempt(
                task,
                row.id().version(),
                ++lastSerial,
                row.retry(),
                row.backup(),
                row.alone(),
                row.queuedAt().toEpochMilli());
        add(attempt, weight);
        Instant startedAt = row.startedAt();
        if (startedAt != null) {
            markRunning(attempt, row.worker(), startedAt.toEpochMilli());
        }
        leases.restored(attempt);
    }

    private void add(Attempt attempt, int weight) {
        attempt.weight = weight;
        queuedWeight += weight;
        byId.put(attempt.id, attempt);
        attempt.task.live.add(attempt);
        attempt.task.stage.live.add(attempt);
        attempt.task.stage.idle.remove(attempt.task);
        attempt.job().liveAttempts++;
        fairShare.reconsider(attempt.job());
    }

    /** Notes that a worker runs the attempt, and has done since {@code startedAt}. */
    void runs(Attempt attempt, String worker, long startedAt) {
        leases.renew(attempt);
        if (attempt.state == AttemptState.RUNNING) {
            return;
        }
        markRunning(attempt, worker, Math.max(attempt.queuedAt, startedAt));
        journal.started(attempt);
        Stage stage = attempt.task.stage;
        Instant start = Instant.ofEpochMilli(attempt.startedAt);
        if (stage.startedAt == null || start.isBefore(stage.startedAt)) {
            stage.startedAt = start;
            if (stage.job.startedAt == null) {
                stage.job.startedAt = start;
            }
            journal.started(stage.job);
        }
        if (stage.job.state == JobState.QUEUED) {
            stage.job.state = JobState.RUNNING;
            journal.started(stage.job);
        }
    }

    private void markRunning(Attempt attempt, @Nullable String worker, long startedAt) {
        runningTasks += attempt.task.isRunning() ? 0 : 1;
        attempt.state = AttemptState.RUNNING;
        attempt.heard = Attempt.Heard.STARTED;
        attempt.worker = worker;
        attempt.startedAt = startedAt;
        attempt.task.stage.running.add(attempt);
        queuedWeight -= attempt.weight;
        running++;
    }

    void end(Attempt attempt, AttemptState outcome, @Nullable String why) {
        boolean ran = attempt.state == AttemptState.RUNNING;
        attempt.state = outcome;
        if (ran) {
            running--;
            runningTasks -= attempt.task.isRunning() ? 0 : 1;
        } else {
            queuedWeight -= attempt.weight;
        }
        attempt.message = why;
        attempt.finishedAt = requireNonNullElse(attempt.finishedAt, timers.instant());
        if (outcome.abandoned() && attempt.latest != null) {
            // No result will name its whole log.
            attempt.log = attempt.latest.log();
        }
        byId.remove(attempt.id);
        leases.release(attempt);
        attempt.task.live.remove(attempt);
        attempt.task.stage.live.remove(attempt);
        attempt.task.stage.running.remove(attempt);
        attempt.job().liveAttempts--;
        fairShare.reconsider(attempt.job());
        journal.changed(attempt);
        if (outcome.abandoned()) {
            journal.stop(attempt.id);
        }
    }

    void endAll(Collection<Attempt> attempts, AttemptState outcome, @Nullable String why) {
        for (Attempt attempt : List.copyOf(attempts)) {
            end(attempt, outcome, why);
        }
    }

    /** Lets a task be dispatched again, unless it has a winner or a live attempt by now. */
    void requeue(Task task) {
        if (task.output == null && task.live.isEmpty()) {
            task.stage.idle.add(task);
            fairShare.reconsider(task.stage.job);
        }
    }

    int running() {
        return running;
    }

    /** Counts a task once, though its backup runs too. */
    int runningTasks() {
        return runningTasks;
    }

    int queued() {
        return byId.size() - running;
    }

    long queuedWeight() {
        return queuedWeight;
    }

    long lastSerial() {
        return lastSerial;
    }
}
