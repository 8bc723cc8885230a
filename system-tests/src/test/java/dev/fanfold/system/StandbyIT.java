package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.StageStatus;
import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Postgres;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Two coordinators on one PostgreSQL database. */
@EnabledIfEnvironmentVariable(named = Postgres.INSTALLATION, matches = ".+")
class StandbyIT extends OnOwnCluster {
    @AutoClose
    private Postgres database;

    @Override
    void configure() throws IOException {
        database = new Postgres(cluster.servers().path("database"));
        cluster.servers().export(database.settings());
        cluster.startWorker(2);
    }

    @Test
    void aStandbyTakesOverFromAPausedCoordinatorAndFromAKilledOne() throws Exception {
        cluster.awaitReady();
        Cluster.Coordinator first = cluster.coordinator();
        Cluster.Coordinator second = cluster.anotherCoordinator();
        second.start();
        String id = jobHeldInItsLastMap();
        second.awaitStandingBy();
        script.order("2-1", Cues.HOLD);

        first.process().signal("STOP");
        second.awaitReady();
        script.order("1-3", Cues.GO);
        await("a reduce under the second coordinator").until(() -> second.rest().completed(id, 2) == 1);

        // The first wakes up believing that a map still runs, and with reports that it has yet to act on.
        first.process().signal("CONT");
        await("the first to step down").until(() -> !first.rest().isReady());
        first.awaitStandingBy();
        assertThat(second.rest().job(id).stages())
                .extracting(StageStatus::completed)
                .containsExactly(1, 4, 1);

        second.process().kill();
        first.awaitReady();
        database.crash();
        script.order("2-1", Cues.GO);
        database.start();

        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertEachTaskRanOnce();
    }
}
