package dev.fanfold.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.StageStatus;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the coordinator relies on in every store. */
public abstract class StateStoreContract {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.123Z");
    private static final URI DIRECTORY = URI.create("file:///data/caf%E9/");
    private static final PlanSummary PLAN = new PlanSummary(
            List.of(new PlanSummary.Stage("map", 3, List.of()), new PlanSummary.Stage("reduce", 2, List.of(1))),
            true,
            false,
            2,
            1L << 40,
            List.of("1 link was passed over"),
            null,
            null);

    /** Returns the same store throughout a test, which is empty at its start. */
    protected abstract StateStore store();

    @Test
    void anEmptyStoreHasNothing() {
        store().checkOwner();

        assertThat(store().loadLive()).isEmpty();
        assertThat(store().load("a")).isEmpty();
        assertThat(store().job("a")).isEmpty();
        assertThat(store().jobNamed("a")).isEmpty();
        assertThat(store().jobRequested("a")).isEmpty();
        assertThat(store().jobs(null, 0, 10)).isEqualTo(new Page<>(List.of(), 0));
        assertThat(store().tasks("a", 0, 0, 10)).isEmpty();
        assertThat(store().attempts("a", null, AttemptFilter.ALL, 0, 10)).isEqualTo(new Page<>(List.of(), 0));
    }

    @Test
    void rowsComeBackAsTheyWentIn() {
        JobRow job = job("a", JobState.FAILED, NOON);
        TaskRow idle = new TaskRow("a", 1, 0, TaskState.IDLE, 7, new TaskRow.Spent(1, 2, 3, 4, 1), 0, null, 0, -5L);
        TaskRow done = completed("a", 1, 1);
        AttemptStatus queued = new AttemptStatus(
                new AttemptId("a", 1, 2, 1),
                AttemptState.QUEUED,
                false,
                false,
                false,
                null,
                NOON,
                null,
                null,
                null,
                0,
                0,
                null,
                null);
        AttemptStatus failed = new AttemptStatus(
                new AttemptId("a", 1, 0, 7),
                AttemptState.FAILED,
                true,
                true,
                true,
                "worker é",
                NOON,
                NOON.plusMillis(1),
                NOON.plusMillis(2),
                null,
                1L << 35,
                1L << 36,
                "é".repeat(AttemptStatus.MAX_MESSAGE_CHARS),
                DIRECTORY.resolve("1.log"));

        commit(List.of(job), List.of(idle, done), List.of(queued, failed));

        StoredJob stored = store().load("a").orElseThrow();
        assertThat(stored.job()).isEqualTo(job);
        assertThat(stored.tasks()).containsExactlyInAnyOrder(idle, done);
        assertThat(stored.liveAttempts()).containsExactly(queued);
        assertThat(store().job("a")).contains(job);
        assertThat(attempts("a", null, AttemptFilter.ALL)).containsExactly(failed, queued);
    }

    /** A command's standard error can put any character in a message, and PostgreSQL's text cannot hold this one. */
    @Test
    void aMessageWithANulDoesNotFailTheCommit() {
        AttemptStatus failed = attempt(new AttemptId("a", 1, 0, 1), AttemptState.FAILED, "before\0after", null);

        commit(List.of(job("a", JobState.RUNNING, null)), List.of(), List.of(failed));

        assertThat(attempts("a", null, AttemptFilter.ALL).get(0).message())
                .startsWith("before")
                .endsWith("after");
    }

    @Test
    void aLaterCommitReplacesRowsByTheirKeys() {
        TaskRow queued = new TaskRow("a", 1, 0, TaskState.QUEUED, 1, TaskRow.Spent.NOTHING, 0, null, 0, null);
        commit(
                List.of(job("a", JobState.QUEUED, null)),
                List.of(queued),
                List.of(attempt("a", 1, 0, 1, AttemptState.RUNNING)));
        JobRow running = job("a", JobState.RUNNING, null);
        AttemptStatus won = attempt("a", 1, 0, 1, AttemptState.SUCCEEDED);

        commit(List.of(running), List.of(completed("a", 1, 0)), List.of(won));

        assertThat(store().load("a")).contains(new StoredJob(running, List.of(completed("a", 1, 0)), List.of()));
        assertThat(attempts("a", null, AttemptFilter.ALL)).containsExactly(won);
    }

    @Test
    void onlyJobsThatHaveNotEndedAreLiveAndARetriedOneIsLiveAgain() {
        commitJobs(
                job("f", JobState.QUEUED, null),
                job("e", JobState.RUNNING, null),
                job("d", JobState.COMMITTING, null),
                job("c", JobState.SUCCEEDED, null),
                job("b", JobState.CANCELLED, null),
                job("a", JobState.FAILED, NOON));
        commit(
                List.of(),
                List.of(completed("e", 1, 0), completed("c", 1, 0)),
                List.of(attempt("e", 1, 1, 1, AttemptState.RUNNING)));

        assertThat(store().loadLive())
                .extracting(
                        job -> job.job().id(),
                        job -> job.tasks().size(),
                        job -> job.liveAttempts().size())
                .containsExactly(tuple("d", 0, 0), tuple("e", 1, 1), tuple("f", 0, 0));

        commitJobs(job("a", JobState.QUEUED, null));

        assertThat(store().loadLive()).extracting(job -> job.job().id()).containsExactly("a", "d", "e", "f");
        assertThat(store().dueForCleanUp(NOON, 10)).isEmpty();
    }

    @Test
    void aJobIsFoundByItsNameAndItsRequestKey() {
        commitJobs(job("a", JobState.SUCCEEDED, null), job("b", JobState.RUNNING, null));

        assertThat(store().jobNamed("name of a").map(JobRow::id)).contains("a");
        assertThat(store().jobRequested("key of b").map(JobRow::id)).contains("b");
        assertThat(store().jobNamed("NAME OF A")).isEmpty();
        assertThat(store().jobNamed("name of %")).isEmpty();
    }

    @Test
    void aFailedOrCancelledJobHoldsNoName() {
        JobRow holder = job("c", JobState.RUNNING, null);
        commitJobs(named(job("a", JobState.FAILED, null), holder), named(job("b", JobState.CANCELLED, null), holder));
        assertThat(store().jobNamed("name of c")).isEmpty();

        commitJobs(holder, named(job("d", JobState.FAILED, null), holder));
        assertThat(store().jobNamed("name of c")).contains(holder);
    }

    private static JobRow named(JobRow job, JobRow as) {
        return new JobRow(job.status(), as.spec(), job.requestKey(), job.plan(), job.run(), 0, job.cleanUpAt());
    }

    @Test
    void jobsArePagedNewestFirstFromAnyOffset() {
        commitJobs(
                job("a", JobState.FAILED, null),
                job("b", JobState.RUNNING, null),
                job("c", JobState.FAILED, null),
                job("d", JobState.FAILED, null));

        Page<JobStatus> middle = store().jobs(null, 1, 2);
        Page<JobStatus> failed = store().jobs(JobState.FAILED, 2, 5);

        assertThat(middle.items()).extracting(JobStatus::id).containsExactly("c", "b");
        assertThat(middle.total()).isEqualTo(4);
        assertThat(failed)
                .isEqualTo(new Page<>(List.of(job("a", JobState.FAILED, null).status()), 3));
        assertThat(store().jobs(null, 9, 2)).isEqualTo(new Page<>(List.of(), 4));
    }

    @Test
    void aStagesTasksComeInOrder() {
        commit(
                List.of(job("a", JobState.RUNNING, null), job("b", JobState.RUNNING, null)),
                List.of(
                        completed("a", 1, 10),
                        completed("a", 1, 2),
                        completed("a", 1, 0),
                        completed("a", 1, 11),
                        completed("a", 2, 3),
                        completed("b", 1, 4)),
                List.of());

        assertThat(store().tasks("a", 1, 1, 2)).containsExactly(completed("a", 1, 2), completed("a", 1, 10));
        assertThat(store().tasks("a", 1, 11, 5)).containsExactly(completed("a", 1, 11));
    }

    @Test
    void attemptsAreOrderedFilteredAndPaged() {
        AttemptStatus lost = attempt("a", 1, 0, 1, AttemptState.LOST);
        AttemptStatus retried = attempt("a", 1, 0, 2, AttemptState.SUCCEEDED);
        AttemptStatus plain = attempt("a", 1, 10, 1, AttemptState.SUCCEEDED);
        AttemptStatus logged =
                attempt(new AttemptId("a", 2, 0, 1), AttemptState.SUCCEEDED, null, DIRECTORY.resolve("log"));
        commit(
                List.of(job("a", JobState.RUNNING, null), job("b", JobState.RUNNING, null)),
                List.of(),
                List.of(
                        logged,
                        plain,
                        retried,
                        attempt("a", 1, 0, 1, AttemptState.RUNNING),
                        attempt("b", 1, 0, 1, AttemptState.LOST)));
        commit(List.of(), List.of(), List.of(lost));

        assertThat(attempts("a", null, AttemptFilter.ALL)).containsExactly(lost, retried, plain, logged);
        assertThat(attempts("a", 2, AttemptFilter.ALL)).containsExactly(logged);
        assertThat(attempts("a", null, AttemptFilter.IRREGULAR)).containsExactly(lost, retried);
        assertThat(attempts("a", null, AttemptFilter.WITH_LOG)).containsExactly(logged);
        assertThat(store().attempts("a", 1, AttemptFilter.ALL, 1, 2)).isEqualTo(new Page<>(List.of(retried, plain), 3));
    }

    @Test
    void aStaleReportMarksOnlyAnAbandonedAttempt() {
        AttemptStatus won = attempt("a", 1, 0, 2, AttemptState.SUCCEEDED);
        AttemptStatus lost = attempt("a", 1, 0, 1, AttemptState.LOST);
        List<Changes.StaleReport> stale = Stream.of(
                        lost.id(), won.id(), new AttemptId("a", 9, 9, 9), new AttemptId("x".repeat(300), 0, 0, 1))
                .map(id -> new Changes.StaleReport(id, NOON.plusSeconds(5)))
                .toList();

        store().commit(new Changes(
                List.of(job("a", JobState.RUNNING, null)), List.of(), List.of(lost, won), stale, List.of()));

        assertThat(attempts("a", null, AttemptFilter.ALL))
                .containsExactly(lost.withStaleReport(NOON.plusSeconds(5)), won);
    }

    @Test
    void jobsAreDueForCleanUpEarliestFirst() {
        commitJobs(
                job("a", JobState.FAILED, NOON),
                job("b", JobState.SUCCEEDED, NOON.minusSeconds(1)),
                job("c", JobState.FAILED, NOON.plusMillis(1)),
                job("d", JobState.CANCELLED, null));

        assertThat(store().dueForCleanUp(NOON, 10)).extracting(JobRow::id).containsExactly("b", "a");
        assertThat(store().dueForCleanUp(NOON, 1)).extracting(JobRow::id).containsExactly("b");
    }

    @Test
    void onlyCleanedJobsArePrunableByAgeOrByCount() {
        commitJobs(
                job("a", JobState.RUNNING, null),
                job("b", JobState.FAILED, NOON),
                job("c", JobState.SUCCEEDED, null),
                job("d", JobState.CANCELLED, null),
                job("e", JobState.SUCCEEDED, null));

        assertThat(store().prunable(NOON, 3, 10)).isEmpty();
        assertThat(store().prunable(NOON, 2, 10)).containsExactly("c");
        assertThat(store().prunable(NOON.plusMillis(1), 100, 10)).containsExactly("c", "d", "e");
        assertThat(store().prunable(NOON.plusMillis(1), 100, 2)).containsExactly("c", "d");
    }

    @Test
    void aDeletedJobTakesItsRowsAndItsNameWithIt() {
        commit(
                List.of(job("a", JobState.SUCCEEDED, null), job("b", JobState.SUCCEEDED, null)),
                List.of(completed("a", 1, 0), completed("b", 1, 0)),
                List.of(attempt("a", 1, 0, 1, AttemptState.SUCCEEDED)));

        store().commit(new Changes(List.of(), List.of(), List.of(), List.of(), List.of("a", "unknown")));

        assertThat(store().job("a")).isEmpty();
        assertThat(store().jobNamed("name of a")).isEmpty();
        assertThat(store().tasks("a", 1, 0, 10)).isEmpty();
        assertThat(attempts("a", null, AttemptFilter.ALL)).isEmpty();
        assertThat(store().tasks("b", 1, 0, 10)).hasSize(1);
    }

    private List<AttemptStatus> attempts(String jobId, Integer stage, AttemptFilter filter) {
        return store().attempts(jobId, stage, filter, 0, 100).items();
    }

    private void commitJobs(JobRow... jobs) {
        commit(List.of(jobs), List.of(), List.of());
    }

    private void commit(List<JobRow> jobs, List<TaskRow> tasks, List<AttemptStatus> attempts) {
        store().commit(new Changes(jobs, tasks, attempts, List.of(), List.of()));
    }

    /** Returns a row with every part filled in. If the job has ended, it did so at noon. */
    protected static JobRow job(String id, JobState state, Instant cleanUpAt) {
        JobSpec spec = new JobSpec(
                "com.example.Visits",
                "name of " + id,
                Map.of("by", List.of("a", "b\0")),
                DIRECTORY,
                List.of(InputSpec.of("logs/*.gz"), new InputSpec("users", "-", DIRECTORY.resolve("stdin"))),
                List.of(new Attachment("job.jar", DIRECTORY.resolve("job.jar"), "ab".repeat(32))),
                List.of(),
                ReadOptions.DEFAULT,
                new OutputSpec(DIRECTORY, true, false, OutputSpec.Compression.ZSTD),
                new Parallelism(2, 1L << 33, false),
                new Policy(4, Duration.ofMillis(1500), false, -3));
        JobStatus status = new JobStatus(
                id,
                spec.job(),
                null,
                spec.name(),
                state,
                -3,
                DIRECTORY,
                NOON.minusSeconds(9),
                NOON.minusSeconds(8),
                state.ended() ? NOON : null,
                0.25,
                List.of(new StageStatus(0, "plan", 1, 0, 1, 1, NOON.minusSeconds(8), null, 1, 2, 2)),
                2,
                1L << 40,
                Map.of("rows", Long.MAX_VALUE, "few", 1L),
                new AttemptTotals(6, 5, 4, 3, 2, 1),
                PLAN.notes(),
                List.of("a.csv, line 3: \0"),
                0,
                state == JobState.FAILED
                        ? new Failure(
                                FailureKind.USER_CODE,
                                "no\0good",
                                "trace".repeat(4000),
                                new AttemptId(id, 1, 0, 7),
                                DIRECTORY)
                        : null);
        return new JobRow(status, spec, "key of " + id, state == JobState.QUEUED ? null : PLAN, 2, 3, cleanUpAt);
    }

    protected static TaskRow completed(String jobId, int stage, int task) {
        TaskOutput output = new TaskOutput(
                DIRECTORY.resolve("part"),
                1L << 34,
                Long.MIN_VALUE,
                9,
                DIRECTORY,
                Map.of("rows", 9L),
                List.of("bad\0"),
                DIRECTORY.resolve("log"));
        return new TaskRow(jobId, stage, task, TaskState.COMPLETED, 2, TaskRow.Spent.NOTHING, 1, output, 1234, null);
    }

    protected static AttemptStatus attempt(String jobId, int stage, int task, int version, AttemptState state) {
        return attempt(new AttemptId(jobId, stage, task, version), state, null, null);
    }

    private static AttemptStatus attempt(AttemptId id, AttemptState state, String message, URI log) {
        Instant finishedAt = state.live() ? null : NOON;
        return new AttemptStatus(
                id, state, id.version() > 1, false, false, "w", NOON, NOON, finishedAt, null, 0, 0, message, log);
    }
}
