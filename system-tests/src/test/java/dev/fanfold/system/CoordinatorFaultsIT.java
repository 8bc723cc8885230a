package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.system.harness.Broker;
import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The coordinator on H2, and the broker under it, die or lose messages. */
class CoordinatorFaultsIT extends OnOwnCluster {
    @Override
    void configure() throws IOException {
        // A worker may well start first.
        cluster.startWorker(2);
    }

    @BeforeEach
    void awaitReady() {
        cluster.awaitReady();
    }

    @Test
    void afterKill9ItRedoesNoTaskAndAWaitingClientGetsItsResult() throws Exception {
        String id = jobHeldInItsLastMap();
        Script second = new Script(terminal).order("2", Cues.HOLD);
        Program waiting = terminal.fanfold(second.wordCount(corpus), "--reducers", 1, "--no-backups");
        second.awaitBegun("2", 1);
        String justAccepted = terminal.detach("run", "index", corpus.directory());

        cluster.coordinator().process().kill();
        script.order("1-3", Cues.GO);
        second.order("2", Cues.GO);
        cluster.coordinator().start();

        assertThat(waiting.result()).isEqualTo(corpus.wordCount());
        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertThat(rest.result(justAccepted)).isEqualTo(corpus.index());
        assertEachTaskRanOnce();
        assertThat(second.begun("1")).hasSize(4);
        assertThat(second.begun("2")).hasSize(1);
    }

    @Test
    void aPauseOfTheCoordinatorExpiresNobody() throws Exception {
        String id = jobHeldInItsLastMap();

        cluster.coordinator().process().signal("STOP");
        Thread.sleep(Cluster.SHORT_LEASE.plusSeconds(1).toMillis());
        cluster.coordinator().process().signal("CONT");
        Instant resumed = Instant.now();
        await("heartbeats")
                .until(() -> rest.workers().stream()
                        .anyMatch(worker -> worker.lastHeartbeat().isAfter(resumed.plusSeconds(1))));
        script.order("1-3", Cues.GO);

        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertEachTaskRanOnce();
    }

    @Test
    void aSecondCoordinatorIsRefused() throws Exception {
        Program second = cluster.anotherCoordinator().start();

        assertThat(second.status()).isNotZero();
        assertThat(second.out() + second.err())
                .contains("Another coordinator is already running")
                .doesNotContain("\tat ");
        assertThat(terminal.fanfold("run", "wordcount", "books").result()).isEqualTo(corpus.wordCount());
    }

    @Test
    void aRestartOfTheBrokerCostsNoWork() throws Exception {
        String id = jobHeldInItsLastMap();

        cluster.broker().kill();
        script.order("1-3", Cues.GO);
        cluster.broker().start();

        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertEachTaskRanOnce();
    }

    @Test
    void aPurgedQueueOnlyDelaysAJob() throws Exception {
        script.order("1", Cues.HOLD);
        String id = terminal.detach(script.wordCount(corpus), "--reducers", 2, "--no-backups");
        script.awaitBegun("1", 2);

        await("a task to purge").until(() -> cluster.broker().purge(Broker.TASKS) > 0);
        script.order("1", Cues.GO);

        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertThat(rest.attempts(id)).extracting(AttemptStatus::state).contains(AttemptState.DROPPED);
        assertEachTaskRanOnce();
    }
}
