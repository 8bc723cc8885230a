package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeasesTest {
    private final Script cluster = new Script();

    @BeforeEach
    void dispatchTwoTasks() {
        cluster.begin(4, 2);
        assertThat(cluster.published()).containsExactly("1-0#1", "1-1#1");
    }

    @Test
    void heartbeatsKeepAnAttemptAliveAndAreNeverWritten() {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.advance(1000);
        int transactions = cluster.transactions;

        cluster.advance(30 * Script.LEASE);

        assertThat(cluster.published()).isEmpty();
        assertThat(cluster.transactions).isEqualTo(transactions);
        assertThat(cluster.tasks.get("a/1-0").state()).isEqualTo(TaskState.IN_PROGRESS);
        assertThat(cluster.job().progress()).isEqualTo(0.5);
    }

    @Test
    void aHeartbeatCountsAsAStart() {
        cluster.report(new Report.Heartbeat("A", 4, null, List.of(new Report.Held(Script.id("1-0#1"), false, 0, ""))));

        assertThat(cluster.job().stages().get(1).running()).isEqualTo(1);
    }

    @Test
    void aHeartbeatRenewsOnlyTheVersionsThatItNames() {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.silence("1-0#1");

        cluster.advance(Script.LEASE - 250);
        assertThat(cluster.published()).isEmpty();
        cluster.advance(250);

        assertThat(cluster.published()).containsExactly("1-0#2");
        assertThat(cluster.stateOf("1-0#1")).isEqualTo(AttemptState.LOST);
    }

    @Test
    void anOldVersionInAHeartbeatRenewsNothingAndIsToldToStop() {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.silence("1-0#1");
        cluster.advance(Script.LEASE);
        cluster.start("A", "1-0#2");
        cluster.silence("1-0#2");
        cluster.stopped.clear();

        cluster.start("A", "1-0#1");
        cluster.advance(Script.LEASE);

        assertThat(cluster.stopped).contains("1-0#1");
        assertThat(cluster.published()).containsExactly("1-0#2", "1-0#3");
    }

    @Test
    void aRedeliveryCutsTheLeaseToTwoSeconds() {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.silence("1-0#1");

        cluster.report(new Report.Redelivered(Script.id("1-0#1"), "B"));
        cluster.advance(2000);

        assertThat(cluster.published()).containsExactly("1-0#2");
    }

    @Test
    void aRedeliveryCostsNothingIfTheFirstReceiverIsAlive() {
        cluster.start("A", "1-0#1", "1-1#1");

        cluster.report(new Report.Redelivered(Script.id("1-0#1"), "B"));
        cluster.advance(3 * Script.LEASE);

        assertThat(cluster.published()).isEmpty();
    }

    @Test
    void aTaskMayWaitInTheQueueForAnyTime() {
        cluster.start("A", "1-0#1");

        cluster.advance(100 * Script.LEASE);

        assertThat(cluster.published()).isEmpty();
    }

    @Test
    void aQueuedTaskThatALaterOneOvertookIsRequeuedFreeOfCharge() {
        cluster.start("A", "1-1#1");

        cluster.advance(Script.LEASE);

        assertThat(cluster.published()).containsExactly("1-0#2");
        assertThat(cluster.stateOf("1-0#1")).isEqualTo(AttemptState.DROPPED);
        assertThat(cluster.tasks.get("a/1-0").spent()).isEqualTo(TaskRow.Spent.NOTHING);
    }

    @Test
    void aPurgedQueueOnlyDelaysTheJob() {
        cluster.queueEmpty = true;

        cluster.advance(Script.LEASE + 250);

        assertThat(cluster.published()).containsExactly("1-0#2", "1-1#2");
        assertThat(cluster.tasks.get("a/1-1").spent()).isEqualTo(TaskRow.Spent.NOTHING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"down", "paused", "cut off"})
    void anOutageExpiresNobodyAndAWholeLeaseOfGraceFollows(String outage) {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.advance(1000);
        cluster.silence("1-0#1");
        if (outage.equals("cut off")) {
            cluster.brokerUp = false;
            cluster.advance(5 * Script.LEASE);
            cluster.brokerUp = true;
        } else {
            cluster.sleep(5 * Script.LEASE);
        }
        if (outage.equals("down")) {
            cluster.restart();
        }
        cluster.report(new Report.Redelivered(Script.id("1-0#1"), "B"));

        cluster.advance(Script.LEASE);
        assertThat(cluster.published()).isEmpty();
        cluster.advance(250);

        assertThat(cluster.published()).containsExactly("1-0#2");
    }

    @Test
    void aCoordinatorThatKeepsStutteringStillExpiresTheDead() {
        cluster.start("A", "1-0#1", "1-1#1");
        cluster.silence("1-0#1");

        for (int stutter = 0; stutter < 7; stutter++) {
            assertThat(cluster.published()).isEmpty();
            cluster.sleep(3000);
            cluster.advance(4000);
        }

        assertThat(cluster.published()).containsExactly("1-0#2");
    }

    @Test
    void heartbeatsThatWaitBehindABacklogAreNotMissing() {
        cluster.start("A", "1-0#1", "1-1#1");
        long backlogBegan = cluster.now;

        for (int echo = 1; echo <= 30; echo++) {
            cluster.sleep(1000);
            cluster.report(new Report.Echo(0, backlogBegan + echo * 250L));
        }

        assertThat(cluster.published()).isEmpty();
    }

    @Test
    void aSilentWorkerIsForgotten() {
        cluster.kill("A");

        cluster.advance(Script.LEASE);

        assertThat(cluster.scheduler.load().slots()).isZero();
        assertThat(cluster.scheduler.workers()).isEmpty();
    }
}
