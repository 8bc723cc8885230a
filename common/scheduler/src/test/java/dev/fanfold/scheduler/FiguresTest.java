package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.KnownWorker;
import dev.fanfold.scheduler.status.KnownWorker.Presence;
import dev.fanfold.scheduler.status.Load;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The times and counts that people are shown. */
class FiguresTest {
    private final Script cluster = new Script();

    @Test
    void aStageKeepsItsStartThroughARestart() {
        cluster.begin(2, 3);
        Instant began = Instant.ofEpochMilli(cluster.now);
        cluster.start("A", "1-0#1");
        cluster.advance(5000);
        cluster.complete("1-0#1");
        cluster.restart();
        cluster.start("A", "1-1#1");

        assertThat(cluster.job().stages().get(1).startedAt()).isEqualTo(began);
    }

    @Test
    void reportsThatWaitedOutARestartKeepTheirOwnTimes() {
        cluster.begin(2, 4);
        long began = cluster.now;
        cluster.start("A", "1-0#1");
        cluster.advance(1000);
        cluster.sleep(60_000);
        cluster.restart();

        finish("1-0#1", 4000, began + 4000);
        cluster.report(new Report.Started(Script.id("1-1#1"), "A", began + 4000));
        finish("1-1#1", 4000, began + 8000);
        // The starts of these two have perished in the queue.
        finish("1-2#1", 4000, began + 12_000);
        cluster.report(new Report.Heartbeat(
                "A", 2, null, List.of(new Report.Held(Script.id("1-3#1"), false, 0, "", began + 12_000, null, null))));
        finish("1-3#1", 4000, began + 16_000);

        assertThat(timesSince(began, "1-0#1", "1-1#1", "1-2#1", "1-3#1"))
                .containsExactly("0 to 4000", "4000 to 8000", "8000 to 12000", "12000 to 16000");
    }

    @Test
    void aReportedTimeIsNeitherBeforeTheDispatchNorInTheFuture() {
        cluster.begin(2, 2);
        long began = cluster.now;
        cluster.sleep(5000);
        finish("1-0#1", 1000, began - 99_000);
        finish("1-1#1", 1000, began + 99_000);

        assertThat(timesSince(began, "1-0#1", "1-1#1")).containsExactly("0 to 0", "4000 to 5000");
    }

    @Test
    void everyTaskThatIsNeitherDoneNorRunningWaits() {
        cluster.begin(2, 20, 2);
        cluster.start("A", "1-0#1", "1-1#1");
        assertThat(cluster.scheduler.load().waiting()).isEqualTo(20);

        cluster.complete("1-0#1");
        assertThat(cluster.scheduler.load().waiting()).isEqualTo(20);
        cluster.fail("1-1#1", FailureKind.USER_CODE);
        assertThat(cluster.scheduler.load().waiting()).isEqualTo(21);
        cluster.cancel("a");
        assertThat(cluster.scheduler.load().waiting()).isZero();
    }

    @Test
    void aTaskAndItsBackupAreOneRunningTask() {
        cluster.begin(2, 2, 3);
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.complete("1-0#1");
        cluster.advance(Backups.MIN_RUN_MILLIS);
        cluster.start("A", "1-1#2");
        assertThat(cluster.scheduler.load()).isEqualTo(new Load(1, 1, 2, 0, 2, 3));

        cluster.complete("1-1#2");
        assertThat(cluster.scheduler.load().waiting()).isEqualTo(3);
    }

    @Test
    void aKilledWorkerIsSilentThenLostAndAtLastForgotten() {
        cluster.worker("A", 2);
        Instant leaseEnd = Instant.ofEpochMilli(cluster.now + Script.LEASE);
        cluster.kill("A");
        cluster.advance(3000);
        assertThat(cluster.scheduler.knownWorkers())
                .extracting(KnownWorker::presence)
                .containsExactly(Presence.SILENT);

        cluster.advance(Script.LEASE);
        assertThat(cluster.scheduler.knownWorkers())
                .extracting(KnownWorker::presence, KnownWorker::lostAt)
                .containsExactly(tuple(Presence.LOST, leaseEnd));
        assertThat(cluster.scheduler.workers()).isEmpty();

        cluster.sleep(Workers.LOST_SHOWN_MILLIS);
        assertThat(cluster.scheduler.knownWorkers()).isEmpty();
    }

    @Test
    void aWorkerThatComesBackOrSaysGoodbyeIsNotLost() {
        cluster.worker("A", 2);
        cluster.worker("B", 2);
        cluster.report(new Report.Left("B"));
        cluster.advance(250);
        cluster.kill("A");
        cluster.kill("B");
        cluster.advance(Script.LEASE);
        cluster.worker("A", 2);

        assertThat(cluster.scheduler.knownWorkers())
                .extracting(known -> known.status().id(), KnownWorker::presence)
                .containsExactly(tuple("A", Presence.HEARD));
    }

    @Test
    void onlyTheLatestLostWorkersAreKept() {
        for (int count = 0; count <= Workers.MAX_GONE; count++) {
            cluster.report(new Report.Heartbeat("w" + count, 1, null, List.of()));
        }
        cluster.advance(Script.LEASE);

        assertThat(cluster.scheduler.knownWorkers())
                .extracting(known -> known.status().id())
                .hasSize(Workers.MAX_GONE)
                .doesNotContain("w0");
    }

    private void finish(String attempt, long runMillis, long at) {
        TaskResult result = new TaskResult.Completed(Script.output(attempt, 0, Map.of()));
        cluster.report(new Report.Finished(Script.id(attempt), "A", result, runMillis, null, at));
    }

    private List<String> timesSince(long origin, String... attempts) {
        return Stream.of(attempts)
                .map(name -> cluster.attempts.get(Script.id(name)))
                .map(row -> (row.startedAt().toEpochMilli() - origin) + " to "
                        + (row.finishedAt().toEpochMilli() - origin))
                .toList();
    }
}
