package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetriesTest {
    private final Script cluster = new Script();

    @BeforeEach
    void dispatchOneTask() {
        cluster.begin(2, 1);
        cluster.published();
    }

    @ParameterizedTest
    @EnumSource(names = {"USER_CODE", "TIMEOUT", "ENVIRONMENT"})
    void anErrorGetsFourAttemptsWithGrowingPauses(FailureKind kind) {
        for (int version = 1; version < 4; version++) {
            cluster.fail("1-0#" + version, kind);
            cluster.advance((Script.BACKOFF << (version - 1)) - 250);
            assertThat(cluster.published()).isEmpty();
            cluster.advance(250);
            assertThat(cluster.published()).containsExactly("1-0#" + (version + 1));
        }

        cluster.fail("1-0#4", kind);

        assertThat(cluster.job().failure())
                .isEqualTo(new Failure(
                        kind,
                        "It broke.\nGave up on map task 0 after 4 attempts. The last ran on A.",
                        "a trace",
                        Script.id("1-0#4"),
                        null));
        assertThat(cluster.tasks.get("a/1-0").state()).isEqualTo(TaskState.FAILED);
    }

    @ParameterizedTest
    @EnumSource(names = {"USAGE", "BAD_INPUT"})
    void badInputFailsTheJobAtOnce(FailureKind kind) {
        cluster.fail("1-0#1", kind);

        assertThat(cluster.job().state()).isEqualTo(JobState.FAILED);
        assertThat(cluster.job().failure().message()).isEqualTo("It broke.");
    }

    @Test
    void lossesAndErrorsHaveSeparateBudgets() {
        for (int version = 1; version <= 3; version++) {
            cluster.fail("1-0#" + version, FailureKind.USER_CODE);
            cluster.advance(4 * Script.BACKOFF);
        }
        for (int version = 4; version <= 10; version++) {
            lose(version);
        }

        cluster.complete("1-0#11");

        assertThat(cluster.job().state()).isEqualTo(JobState.COMMITTING);
    }

    @Test
    void anAttemptThatIsHandedBackCostsNothing() {
        for (int version = 1; version <= 20; version++) {
            cluster.finish("1-0#" + version, new TaskResult.Stopped(), 0);
        }

        assertThat(cluster.published()).last().isEqualTo("1-0#21");
        assertThat(cluster.tasks.get("a/1-0").spent()).isEqualTo(TaskRow.Spent.NOTHING);
    }

    @Test
    void aTaskLostTwiceRunsAloneAndFailsItsJobAfterTwelveMoreLosses() {
        for (int version = 1; version <= 14; version++) {
            assertThat(cluster.message("1-0#" + version).alone()).isEqualTo(version > 2);
            lose(version);
        }

        assertThat(cluster.job().failure().message()).contains("12 times", "map task 0", "in/0.txt");
    }

    @Test
    void aTaskThatOnlyWaitedOnADyingWorkerIsNotCharged() {
        lose(1);
        lose(2);

        for (int version = 3; version <= 30; version++) {
            AttemptId attempt = Script.id("1-0#" + version);
            if (version % 2 == 0) {
                cluster.report(new Report.Heartbeat("A", 2, null, List.of(new Report.Held(attempt, true, 0, ""))));
            }
            cluster.report(new Report.Redelivered(attempt, "A"));
            cluster.advance(2000);
        }

        assertThat(cluster.published()).last().isEqualTo("1-0#31");
        assertThat(cluster.tasks.get("a/1-0").spent().lossesAlone()).isZero();
    }

    @Test
    void budgetsSurviveARestart() {
        for (int version = 1; version <= 4; version++) {
            cluster.fail("1-0#" + version, FailureKind.USER_CODE);
            cluster.restart();
            cluster.advance(250);
        }

        assertThat(cluster.job().state()).isEqualTo(JobState.FAILED);
    }

    private void lose(int version) {
        cluster.start("A", "1-0#" + version);
        cluster.advance(250);
        cluster.silence("1-0#" + version);
        cluster.advance(Script.LEASE);
    }
}
