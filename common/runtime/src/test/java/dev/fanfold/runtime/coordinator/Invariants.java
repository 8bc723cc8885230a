package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What must hold after every transaction and at every message. It knows only the rows and the files' true history. */
final class Invariants {
    static final String ONE_WINNER = "A task has one winner, and it was live";
    static final String BARRIER = "A task starts only after the stages before it are complete";
    static final String READERS_AGREE = "Readers of a stage agree on its winners";
    static final String COUNT_ONCE = "Counters count once";
    static final String OWN_FAULTS = "A job fails only by faults of its own";

    /** The fewest storage faults that use up any one budget. */
    private static final int FAULTS_TO_FAIL = 5;

    private final Map<String, JobRow> jobs = new HashMap<>();
    private final Map<String, Map<Slot, TaskRow>> tasks = new HashMap<>();
    private final Map<AttemptId, AttemptState> attempts = new HashMap<>();
    private final Set<AttemptId> published = new HashSet<>();
    private final Map<AttemptId, Integer> userFailures = new HashMap<>();
    private final Simulation world;
    private AssertionError violation;

    private record Slot(int stage, int task) {}

    Invariants(Simulation world) {
        this.world = world;
    }

    void published(AttemptId attempt) {
        check(attempts.containsKey(attempt), "A version is stored before it is published", attempt);
        check(published.add(attempt), "No version is published twice", attempt);
    }

    void toldToStop(AttemptId attempt) {
        check(!attempts.get(attempt).live(), "Only attempts that are not live are stopped", attempt);
    }

    void userCodeFailed(AttemptId attempt) {
        userFailures.merge(taskOf(attempt), 1, Integer::sum);
    }

    private static AttemptId taskOf(AttemptId attempt) {
        return new AttemptId(attempt.jobId(), attempt.stage(), attempt.task(), 0);
    }

    void committed(Changes changes) {
        Set<String> touched = new TreeSet<>();
        for (JobRow job : changes.jobs()) {
            checkTransition(jobs.put(job.id(), job), job);
            touched.add(job.id());
        }
        for (TaskRow task : changes.tasks()) {
            checkWinner(tasksOf(task.jobId()).put(new Slot(task.stage(), task.task()), task), task);
            touched.add(task.jobId());
        }
        for (AttemptStatus attempt : changes.attempts()) {
            AttemptState before = attempts.put(attempt.id(), attempt.state());
            check(before == null || before.live(), "An attempt ends once", attempt);
            if (before == null && attempt.state().live() && !attempt.backup()) {
                checkBarrier(attempt.id());
            }
        }
        touched.forEach(this::checkReaders);
        changes.jobs().forEach(this::checkCounters);
    }

    private void checkTransition(JobRow before, JobRow job) {
        JobState state = job.status().state();
        JobState earlier = before == null ? null : before.status().state();
        check(earlier != JobState.SUCCEEDED || state == earlier, "Success is final", job.id());
        SimulatedJob simulated = world.job(job.id());
        if (state == JobState.SUCCEEDED && earlier != state) {
            check(
                    simulated.records(simulated.reads().size()).equals(world.storage.output(job.id())),
                    "The output holds each record once",
                    job.id());
            check(
                    job.status().counters().get(SimulatedJob.COUNTER) == simulated.recordsInAllStages(),
                    COUNT_ONCE,
                    job.status());
        } else if (state == JobState.FAILED && earlier != state) {
            Failure failure = job.status().failure();
            boolean earned = failure.kind() == FailureKind.USER_CODE
                    ? userFailures.get(taskOf(failure.attempt()))
                            >= job.spec().policy().attempts()
                    : failure.attempt() != null ? simulated.deadly() : storageFaults(job.id()) >= FAULTS_TO_FAIL;
            check(earned, OWN_FAULTS, failure);
        }
    }

    /** A shuffle file that an earlier run did not keep may count as lost, once. */
    private int storageFaults(String jobId) {
        return world.storage.faults(jobId) + (world.earlierRun(jobId) == null ? 0 : 1);
    }

    private void checkWinner(TaskRow before, TaskRow task) {
        check(before == null || task.version() >= before.version(), "Versions never reset", task);
        if (task.output() != null && (before == null || !task.output().equals(before.output()))) {
            AttemptId writer = world.storage.history(task.output().location()).writer();
            check(
                    writer.version() == task.winner() && attempts.get(writer).live() && before.output() == null,
                    ONE_WINNER,
                    task);
        }
    }

    private void checkBarrier(AttemptId attempt) {
        PlanSummary plan = jobs.get(attempt.jobId()).plan();
        for (int stage = 0; stage < attempt.stage(); stage++) {
            for (int task = 0;
                    task < (stage == 0 ? 1 : plan.stages().get(stage - 1).tasks());
                    task++) {
                TaskRow upstream = current(attempt.jobId(), stage, task);
                // The batch that dispatched it may also have learned of a lost file.
                check(
                        upstream != null && (upstream.output() != null || upstream.lostChecksum() != null),
                        BARRIER,
                        attempt);
            }
        }
    }

    /** Every winner was made from the very bytes that stand for its inputs now, or that are being computed again. */
    private void checkReaders(String jobId) {
        for (TaskRow reader : winners(jobId)) {
            for (SimulatedStorage.Content source :
                    world.storage.history(reader.output().location()).sources()) {
                TaskRow upstream =
                        current(jobId, source.writer().stage(), source.writer().task());
                Long standing = upstream == null
                        ? null
                        : upstream.output() != null ? (Long) upstream.output().checksum() : upstream.lostChecksum();
                check(standing != null && standing == source.checksum(), READERS_AGREE, reader);
            }
        }
    }

    private void checkCounters(JobRow job) {
        long sum = winners(job.id()).stream()
                .mapToLong(task -> task.output().records())
                .sum();
        check(job.status().counters().getOrDefault(SimulatedJob.COUNTER, 0L) == sum, COUNT_ONCE, job.status());
    }

    private List<TaskRow> winners(String jobId) {
        List<TaskRow> winners = new ArrayList<>();
        for (TaskRow task : tasksOf(jobId).values()) {
            if (task.output() != null && isCurrent(task)) {
                winners.add(task);
            }
        }
        return winners;
    }

    private TaskRow current(String jobId, int stage, int task) {
        TaskRow row = tasksOf(jobId).get(new Slot(stage, task));
        return row != null && isCurrent(row) ? row : null;
    }

    private boolean isCurrent(TaskRow task) {
        return task.stage() == 0 || task.version() > jobs.get(task.jobId()).versionFloor();
    }

    private Map<Slot, TaskRow> tasksOf(String jobId) {
        return tasks.computeIfAbsent(jobId, id -> new LinkedHashMap<>());
    }

    /** Keeps the first violation, since the code under test might catch it if it were thrown. */
    void broken(AssertionError error) {
        if (violation == null) {
            violation = error;
        }
    }

    void throwIfBroken() {
        if (violation != null) {
            throw violation;
        }
    }

    private void check(boolean holds, String rule, Object subject) {
        if (!holds) {
            broken(new AssertionError(rule + ": " + subject));
        }
    }
}
