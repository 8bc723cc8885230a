package dev.fanfold.system;

import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Rest;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.harness.SharedCluster;
import dev.fanfold.system.harness.Terminal;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Gives each test a terminal of its own on the shared cluster, and the cluster to one test class at a time. */
@ExtendWith(SharedCluster.Resolver.class)
@ResourceLock("shared cluster")
abstract class OnSharedCluster {
    SharedCluster cluster;
    Rest rest;
    Script script;

    @AutoClose
    Terminal terminal;

    @BeforeEach
    void connect(SharedCluster shared, TestInfo test) throws IOException {
        cluster = shared;
        rest = shared.rest();
        terminal = shared.client(test.getTestMethod().orElseThrow().getName());
        script = new Script(terminal);
    }

    Corpus corpus(int files) throws IOException {
        return new Corpus(terminal.path("books"), files, 300);
    }
}
