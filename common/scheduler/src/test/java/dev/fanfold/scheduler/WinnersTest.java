package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.StageStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WinnersTest {
    private final Script cluster = new Script();

    @Test
    void aLateReportIsIgnoredEvenFromTheWorkerThatHoldsTheTaskAgain() {
        cluster.begin(2, 1, 1);
        cluster.worker("B", 2);
        cluster.start("A", "1-0#1");
        cluster.silence("1-0#1");
        cluster.advance(Script.LEASE);
        cluster.start("B", "1-0#2");
        cluster.kill("B");
        cluster.advance(Script.LEASE);
        cluster.start("A", "1-0#3");
        assertThat(cluster.published()).containsExactly("1-0#1", "1-0#2", "1-0#3");

        cluster.complete("1-0#1");

        assertThat(cluster.published()).isEmpty();
        assertThat(cluster.job().counters()).isEmpty();
        assertThat(cluster.job().attempts().staleReports()).isEqualTo(1);

        cluster.complete("1-0#3");

        assertThat(cluster.published()).containsExactly("2-0#1");
        assertThat(lastManifest().get(1)).extracting(Assignment.Winner::version).containsExactly(3);
    }

    @Test
    void aRepeatedReportCountsOnce() {
        cluster.begin(2, 2);

        cluster.complete("1-0#1", "1-0#1");
        cluster.fail("1-0#1", FailureKind.BAD_INPUT);

        assertThat(cluster.job().state()).isEqualTo(JobState.RUNNING);
        assertThat(cluster.job().counters()).isEqualTo(Map.of("rows", 1L));
    }

    @Test
    void theNextStageStartsOnlyAfterTheLastTaskAndReadsItsWinnersInOrder() {
        cluster.begin(9, 3, 2);
        cluster.published();

        cluster.complete("1-2#1", "1-0#1");
        assertThat(cluster.published()).isEmpty();
        cluster.complete("1-1#1");

        assertThat(cluster.published()).containsExactly("2-0#1", "2-1#1");
        assertThat(lastManifest().get(1))
                .extracting(winner -> winner.location().getPath())
                .containsExactly("/1-0.1", "/1-1.1", "/1-2.1");
    }

    @Test
    void aLostFileIsComputedAgainAtNoCostToItsReaders() {
        reachReduceWithOneDone();

        cluster.findLost("2-1#1", "1-0#1");
        cluster.findLost("2-2#1", "1-0#1");
        assertThat(cluster.published()).containsExactly("1-0#2");
        cluster.complete("1-0#2");

        assertThat(cluster.published()).containsExactly("2-1#2", "2-2#2");
        assertThat(cluster.tasks.get("a/2-1").spent()).isEqualTo(TaskRow.Spent.NOTHING);
        assertThat(cluster.job().counters()).isEqualTo(Map.of("rows", 3L));
    }

    @Test
    void newsOfAFileThatWasReplacedAlreadyRecomputesNothing() {
        reachReduceWithOneDone();
        cluster.findLost("2-1#1", "1-0#1");
        cluster.complete("1-0#2");
        cluster.published();

        cluster.findLost("2-2#1", "1-0#1");

        assertThat(cluster.published()).containsExactly("2-2#2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void differentBytesRevokeRunningAndCompletedReadersAlike(boolean restartMeanwhile) {
        reachReduceWithOneDone();
        cluster.start("A", "2-2#1");
        cluster.findLost("2-1#1", "1-0#1");
        if (restartMeanwhile) {
            cluster.restart();
            cluster.advance(250);
        }
        cluster.published();

        cluster.completeWithChecksum("1-0#2", 99);

        assertThat(cluster.published()).containsExactly("2-0#2", "2-1#2", "2-2#2");
        assertThat(cluster.stateOf("2-2#1")).isEqualTo(AttemptState.REVOKED);
        assertThat(cluster.stopped).contains("2-2#1");
        assertThat(cluster.job().counters()).isEqualTo(Map.of("rows", 2L));
    }

    @Test
    void revocationReachesThroughStages() {
        cluster.begin(9, 1, 2, 2);
        cluster.complete("1-0#1", "2-0#1", "2-1#1", "3-0#1");
        cluster.findLost("3-1#1", "2-1#1");
        cluster.findLost("2-1#2", "1-0#1");

        cluster.completeWithChecksum("1-0#2", 99);

        assertThat(cluster.job().stages()).extracting(StageStatus::completed).containsExactly(1, 1, 0, 0);
    }

    @Test
    void aDifferentPlanReplacesEveryStageAndVersionsGoOn() {
        cluster.begin(9, 3, 1);
        cluster.complete("1-0#1");
        cluster.findLost("1-1#1", "0-0#0");
        cluster.published();

        cluster.plan("0-0#2", Script.chain(false, 2, 1), 99);
        cluster.restart();
        cluster.complete("1-2#1");

        assertThat(cluster.published()).containsExactly("1-0#3", "1-1#3");
        assertThat(cluster.job().stages())
                .extracting(StageStatus::tasks, StageStatus::completed)
                .containsExactly(tuple(1, 1), tuple(2, 0), tuple(1, 0));
        assertThat(cluster.job().counters()).isEmpty();
    }

    @Test
    void aFileIsComputedAgainAtMostFourTimes() {
        cluster.begin(9, 1, 1);

        for (int version = 1; version <= 5; version++) {
            assertThat(cluster.job().state()).isEqualTo(JobState.RUNNING);
            cluster.complete("1-0#" + version);
            cluster.findLost("2-0#" + version, "1-0#" + version);
        }

        assertThat(cluster.job().failure().message()).contains("A file is gone.", "map task 0 was lost 5 times");
    }

    @Test
    void aLostManifestIsWrittenAgainOnce() {
        cluster.begin(9, 2);
        cluster.published();
        int written = cluster.manifests.size();

        cluster.report(new Report.ManifestLost(Script.id("1-0#1"), "A", "gone"));
        cluster.report(new Report.ManifestLost(Script.id("1-1#1"), "A", "gone"));
        cluster.advance(Script.BACKOFF);

        assertThat(cluster.manifests).hasSize(written + 1);
        assertThat(cluster.published()).containsExactly("1-0#2", "1-1#2");
        assertThat(cluster.message("1-0#2").manifest())
                .isNotEqualTo(cluster.message("1-0#1").manifest());
    }

    @Test
    void aFullScratchDiskFailsTheJobInTheEnd() {
        cluster.storageUp = false;
        cluster.submit("a", Script.spec(Policy.DEFAULT, 0), null);

        cluster.advance(70_000);

        assertThat(cluster.job().failure().message()).isEqualTo("No space left on device");
    }

    @Test
    void theLimitOnBadRecordsHoldsForTheWholeJob() {
        cluster.begin(9, Script.spec(Policy.DEFAULT, 2), Script.chain(false, 4));
        skipOne("1-1#1", "b.csv, line 7: short row");
        skipOne("1-0#1", "a.csv, line 2: short row");
        assertThat(cluster.job().skipped()).containsExactly("a.csv, line 2: short row", "b.csv, line 7: short row");
        assertThat(cluster.job().failure()).isNull();

        skipOne("1-2#1", "c.csv, line 1: short row");

        assertThat(cluster.job().failure().kind()).isEqualTo(FailureKind.BAD_INPUT);
        assertThat(cluster.job().failure().message()).contains("3 records", "allows 2", "c.csv, line 1");
    }

    @Test
    void aJobHasALimitOnCounters() {
        cluster.begin(9, 4);

        for (int task = 0; task < 3; task++) {
            Map<String, Long> counters = new HashMap<>();
            for (int name = 0; name < Counters.MAX_COUNTERS; name++) {
                counters.put(task + "." + name, 1L);
            }
            assertThat(cluster.job().failure()).isNull();
            cluster.finish("1-" + task + "#1", new TaskResult.Completed(Script.output("any", 0, counters)), 1);
        }

        assertThat(cluster.job().failure().message()).contains("1500 counters", "limit of 1000");
    }

    @Test
    void aResultThatDoesNotFitItsTaskCostsAnAttemptAndHarmsNothing() {
        cluster.begin(9, 2);

        cluster.plan("1-0#1", Script.chain(false, 1), 0);
        cluster.findLost("1-1#1", "7-7#7");

        assertThat(cluster.job().attempts().failed()).isEqualTo(2);
        assertThat(cluster.job().stages().get(1).tasks()).isEqualTo(2);
    }

    private void skipOne(String attempt, String record) {
        cluster.finish(
                attempt,
                new TaskResult.Completed(Script.output(attempt, 0, Map.of(Counters.BAD_RECORDS, 1L), record)),
                1);
    }

    private void reachReduceWithOneDone() {
        cluster.begin(9, 2, 3);
        cluster.complete("1-0#1", "1-1#1", "2-0#1");
        cluster.published();
    }

    private Map<Integer, List<Assignment.Winner>> lastManifest() {
        return cluster.manifests.get(cluster.manifests.size() - 1).upstream();
    }
}
