package dev.fanfold.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DispatchTest {
    private final Script cluster = new Script();

    @Test
    void nothingIsPublishedUntilAWorkerIsHeard() {
        cluster.submit("a", Script.spec(Policy.DEFAULT, 0), null);
        cluster.advance(60_000);
        assertThat(cluster.published()).isEmpty();
        assertThat(cluster.job().state()).isEqualTo(JobState.QUEUED);

        cluster.worker("A", 3);

        assertThat(cluster.published()).containsExactly("0-0#1");
        assertThat(cluster.message("0-0#1").slots()).isEqualTo(3);
    }

    @Test
    void aWorkerWithAProblemOrOneThatHasLeftOffersNoSlots() {
        cluster.report(new Report.Heartbeat("A", 4, "cannot see the storage", List.of()));
        cluster.report(new Report.Heartbeat("B", 4, null, List.of()));
        cluster.report(new Report.Left("B"));

        cluster.submit("a", Script.spec(Policy.DEFAULT, 0), null);

        assertThat(cluster.published()).isEmpty();
        assertThat(cluster.scheduler.workers())
                .extracting(WorkerStatus::id, WorkerStatus::problem)
                .containsExactly(tuple("A", "cannot see the storage"));
    }

    @Test
    void onlyAFewMessagesPerSlotAreQueued() {
        cluster.begin(2, 1000);
        assertThat(cluster.published()).containsExactly("1-0#1", "1-1#1", "1-2#1", "1-3#1");

        cluster.start("A", "1-0#1", "1-1#1");
        assertThat(cluster.published()).isEmpty();

        cluster.complete("1-0#1");
        assertThat(cluster.published()).containsExactly("1-4#1");
    }

    @Test
    void shortTasksAreQueuedDeeperSoThatSlotsDoNotWait() {
        cluster.begin(1, 1000);

        cluster.finish("1-0#1", new TaskResult.Completed(Script.output("1-0#1", 0, Map.of())), 1);

        assertThat(cluster.scheduler.load().queued()).isBetween(20, 64);
    }

    @Test
    void aLateJobGetsAnEqualShare() {
        cluster.begin(2, 100);
        cluster.submit("b", Script.spec(Policy.DEFAULT, 0), null);
        cluster.published();
        cluster.complete("1-0#1");
        assertThat(cluster.published()).containsExactly("b/0-0#1");
        cluster.plan("b/0-0#1", Script.chain(false, 100), 0);
        Deque<String> queue = new ArrayDeque<>(List.of("1-1#1", "1-2#1", "1-3#1"));

        for (int turn = 0; turn < 60; turn++) {
            queue.addAll(cluster.published());
            cluster.complete(queue.remove());
        }

        assertThat(cluster.scheduler.status("b").orElseThrow().stages().get(1).completed())
                .isBetween(27, 30);
    }

    @Test
    void aHigherPriorityGoesFirstAndALowerOneTakesWhatIsLeft() {
        cluster.begin(1, 100);
        cluster.submit("b", Script.spec(new Policy(4, null, null, 5), 0), null);
        cluster.complete("1-0#1");
        cluster.plan("b/0-0#1", Script.chain(false, 2), 0);
        cluster.published();

        cluster.complete("1-1#1", "1-2#1", "b/1-0#1");

        assertThat(cluster.published()).containsExactly("b/1-0#1", "b/1-1#1", "1-3#1");
    }

    @Test
    void javaTasksHaveATimeoutAndCommandsOnlyIfGivenOne() {
        cluster.begin(9, 1);
        cluster.submit("b", Script.spec(Policy.DEFAULT, 0), null);
        cluster.plan("b/0-0#1", Script.chain(true, 1), 0);
        cluster.submit("c", Script.spec(new Policy(4, Duration.ofSeconds(7), null, 0), 0), null);
        cluster.plan("c/0-0#1", Script.chain(true, 1), 0);

        assertThat(cluster.message("1-0#1").timeout()).hasMinutes(10);
        assertThat(cluster.message("b/1-0#1").timeout()).isNull();
        assertThat(cluster.message("c/1-0#1").timeout()).hasSeconds(7);
    }
}
