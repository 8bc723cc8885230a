package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Policy;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Load;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobLifeTest {
    private static final JobSpec SPEC = Script.spec(Policy.DEFAULT, 0);

    private final Script cluster = new Script();

    @Test
    void aRestartRedoesNoFinishedTaskAndPublishesNoVersionTwice() {
        cluster.begin(1, 4, 1);
        cluster.complete("1-0#1");
        cluster.start("A", "1-1#1");
        cluster.advance(1000);
        assertThat(cluster.published()).containsExactly("1-0#1", "1-1#1", "1-2#1");
        JobStatus before = cluster.job();

        cluster.restart();
        cluster.advance(250);

        assertThat(cluster.job())
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*startedAt")
                .isEqualTo(before);
        cluster.complete("1-1#1", "1-2#1", "1-3#1");
        assertThat(cluster.published()).containsExactly("1-3#1", "2-0#1");
    }

    @Test
    void theCommitIsRecordedFirstAndARestartFinishesIt() {
        cluster.begin(2, 2);
        cluster.complete("1-1#1", "1-0#1");
        assertThat(cluster.jobs.get("a").status().state()).isEqualTo(JobState.COMMITTING);

        cluster.restart();
        cluster.endCommit(new CommitOutcome.Done(null));

        assertThat(cluster.commits).hasSize(2);
        assertThat(cluster.commits.get(1).parts())
                .isEqualTo(cluster.commits.get(0).parts());
        assertThat(cluster.job().state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(cluster.job().parts()).isEqualTo(2);
    }

    @Test
    void aPartThatIsGoneAtTheCommitIsComputedAgain() {
        cluster.begin(2, 2);
        cluster.complete("1-0#1", "1-1#1");
        cluster.published();

        cluster.endCommit(new CommitOutcome.PartLost(1, "gone"));
        assertThat(cluster.published()).containsExactly("1-1#2");
        cluster.complete("1-1#2");

        assertThat(cluster.commits.get(1).parts())
                .extracting(part -> part.location().getPath())
                .containsExactly("/1-0.1", "/1-1.2");
    }

    @Test
    void aCommitIsTriedSeveralTimesAndThenUndoneAtOnce() {
        cluster.begin(2, 1);
        cluster.complete("1-0#1");

        for (int tries = 1; tries <= Endings.MAX_COMMIT_FAILURES; tries++) {
            cluster.advance(10_000);
            assertThat(cluster.commits).hasSize(tries);
            cluster.endCommit(new CommitOutcome.Failed("No space left on device"));
        }

        assertThat(cluster.job().failure().message()).isEqualTo("No space left on device");
        assertThat(cluster.jobs.get("a").cleanUpAt()).isEqualTo(cluster.job().finishedAt());
    }

    @Test
    void cancelStopsRunningAndQueuedAttemptsAndPublishesNoMore() {
        cluster.begin(1, 10);
        cluster.start("A", "1-0#1");
        cluster.published();

        cluster.cancel("a");
        cluster.complete("1-0#1");
        cluster.advance(3 * Script.LEASE);

        assertThat(cluster.stopped).containsExactly("1-0#1", "1-1#1");
        assertThat(cluster.published()).isEmpty();
        assertThat(cluster.job().state()).isEqualTo(JobState.CANCELLED);
        assertThat(cluster.tasks.get("a/1-0").state()).isEqualTo(TaskState.CANCELLED);
        assertThat(cluster.scheduler.load()).isEqualTo(new Load(0, 1, 1, 0, 0, 0));
    }

    @Test
    void cancelIsRefusedOnceTheCommitHasBegun() {
        cluster.begin(1, 1);
        cluster.complete("1-0#1");

        assertRefused(() -> cluster.cancel("a"), RequestException.Reason.CONFLICT, "too late");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/data/out/", "/data/", "/data/out/below/"})
    void oneJobAtATimeHoldsAnOutput(String overlapping) {
        cluster.submit("a", SPEC, "/data/out/");
        cluster.submit("b", SPEC, "/database/");

        assertRefused(
                () -> cluster.submit("c", SPEC, overlapping),
                RequestException.Reason.CONFLICT,
                "Job a is writing to /data/out/");

        cluster.cancel("a");
        cluster.submit("c", SPEC, overlapping);
        assertThat(cluster.scheduler.status("c")).isPresent();
    }

    @Test
    void tooManyLiveJobsAreRefusedUntilOneEnds() {
        List.of("a", "b", "c").forEach(id -> cluster.submit(id, SPEC, null));

        assertRefused(() -> cluster.submit("d", SPEC, null), RequestException.Reason.BUSY, "3 jobs");

        cluster.cancel("b");
        cluster.submit("d", SPEC, null);
        assertThat(cluster.scheduler.status("d")).isPresent();
    }

    @Test
    void retryContinuesFromTheFinishedTasksWithFreshBudgets() {
        failWithOneTaskDone(FailureKind.USER_CODE);

        cluster.retry("a");
        assertThat(cluster.published()).containsExactly("0-0#2");
        cluster.plan("0-0#2", Script.chain(false, 3), 0);
        assertThat(cluster.published()).containsExactly("1-1#3", "1-2#2");
        cluster.fail("1-1#3", FailureKind.USER_CODE);

        assertThat(cluster.job().state()).isEqualTo(JobState.RUNNING);
        assertThat(cluster.job().counters()).isEqualTo(Map.of("rows", 1L));
    }

    @Test
    void aSecondPlanTakesOnlyItsOwnTime() {
        failWithOneTaskDone(FailureKind.USER_CODE);
        cluster.advance(60_000);

        cluster.retry("a");
        cluster.plan("0-0#2", Script.chain(false, 3), 0);

        var plan = cluster.job().stages().get(0);
        assertThat(Duration.between(plan.startedAt(), plan.finishedAt())).isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void retryRunsEveryTaskAgainIfThePlanComesOutDifferently() {
        failWithOneTaskDone(FailureKind.USER_CODE);

        cluster.retry("a");
        cluster.plan("0-0#2", Script.chain(false, 2), 1);

        assertThat(cluster.published()).containsExactly("0-0#2", "1-0#3", "1-1#3");
        assertThat(cluster.job().counters()).isEmpty();
    }

    @Test
    void retryAfterBadInputPlansAgain() {
        failWithOneTaskDone(FailureKind.BAD_INPUT);

        assertRetryStartsAfresh();
    }

    @Test
    void retryAfterTheScratchDataHasGonePlansAgain() {
        failWithOneTaskDone(FailureKind.USER_CODE);
        cluster.sleep(Script.KEEP_SCRATCH);

        assertRetryStartsAfresh();
    }

    @Test
    void aLiveOrSucceededJobCannotBeRetried() {
        cluster.begin(1, 1);
        assertRefused(() -> cluster.retry("a"), RequestException.Reason.CONFLICT, "RUNNING");

        cluster.complete("1-0#1");
        cluster.endCommit(new CommitOutcome.Done(null));
        assertRefused(() -> cluster.retry("a"), RequestException.Reason.CONFLICT, "SUCCEEDED");
    }

    private void failWithOneTaskDone(FailureKind kind) {
        cluster.begin(9, Script.spec(new Policy(2, null, null, 0), 0), Script.chain(false, 3));
        cluster.complete("1-0#1");
        cluster.fail("1-1#1", FailureKind.USER_CODE);
        cluster.advance(Script.BACKOFF);
        cluster.fail("1-1#2", kind);
        cluster.published();
        assertThat(cluster.job().state()).isEqualTo(JobState.FAILED);
    }

    private void assertRetryStartsAfresh() {
        cluster.retry("a");
        cluster.plan("0-0#2", Script.chain(false, 2), 0);

        assertThat(cluster.published()).containsExactly("0-0#2", "1-0#3", "1-1#3");
        assertThat(cluster.jobs.get("a").run()).isEqualTo(2);
        assertThat(cluster.job().counters()).isEmpty();
    }

    private static void assertRefused(Runnable request, RequestException.Reason reason, String message) {
        assertThatThrownBy(request::run)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        RequestException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }
}
