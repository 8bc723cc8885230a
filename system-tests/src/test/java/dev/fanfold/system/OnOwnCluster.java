package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Rest;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.harness.Terminal;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Gives a test class a cluster to break, and each of its tests a script and a corpus of four files. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnOwnCluster {
    @AutoClose
    Cluster cluster;

    Terminal terminal;
    Rest rest;
    Corpus corpus;
    Script script;

    @BeforeAll
    void startCluster() throws Exception {
        cluster = new Cluster(getClass().getSimpleName());
        terminal = cluster.client();
        rest = cluster.rest();
        corpus = new Corpus(terminal.path("books"), 4, 300);
        configure();
        cluster.coordinator().start();
    }

    /** Is called before the coordinator starts. */
    void configure() throws Exception {}

    @BeforeEach
    void newScript() throws IOException {
        script = new Script(terminal);
    }

    /** Submits a word count with two reducers that is stuck, with nothing else to do, in the last of its four maps. */
    String jobHeldInItsLastMap() throws Exception {
        script.order("1-3", Cues.HOLD);
        String id = terminal.detach(script.wordCount(corpus), "--reducers", 2, "--no-backups");
        script.awaitBegun("1-3", 1);
        await("three maps").until(() -> rest.completed(id, 1) == 3);
        return id;
    }

    void assertEachTaskRanOnce() {
        assertThat(script.begun("1")).extracting(Script.Begun::task).containsExactly(0, 1, 2, 3);
        assertThat(script.begun("2")).extracting(Script.Begun::task).containsExactly(0, 1);
    }
}
