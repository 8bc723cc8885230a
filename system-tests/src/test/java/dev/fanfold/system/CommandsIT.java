package dev.fanfold.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.system.harness.Cluster;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Sleeper;
import dev.fanfold.system.harness.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** External commands on a cluster's workers. */
class CommandsIT extends OnSharedCluster {
    @BeforeEach
    void writeInput() throws IOException {
        terminal.write("in.txt", "b\na\n");
    }

    @Test
    void aFailureShowsTheCommandItsStatusItsErrorsAndItsInput() throws Exception {
        assertThat(failure("echo cannot parse >&2; exit 3"))
                .contains("exit 3", "status 3", "cannot parse", "in.txt, bytes 0-4");
    }

    @Test
    void aScriptThatCannotStartIsExplained() throws Exception {
        terminal.write("missing.sh", "#!/no/such/interpreter\n");
        terminal.write("windows.sh", "#!/bin/sh\r\ncat\r\n");

        assertThat(failure("missing.sh", "--file", "missing.sh")).contains("/no/such/interpreter");
        assertThat(failure("windows.sh", "--file", "windows.sh")).contains("CRLF");
    }

    @Test
    void aPipelineFailsWithAnyOfItsPartsAndGrepGetsAHint() throws Exception {
        assertThat(failure("false | cat")).contains("status 1");
        assertThat(failure("grep z")).contains("--ok-exit");
    }

    @Test
    void fullPipesDoNotDeadlockAndTheLogIsBounded() throws Exception {
        terminal.write("large.txt", ("x".repeat(1023) + "\n").repeat(100 << 10));
        String noisy = "yes noise | head -c 1048576 >&2; cat";

        JobStatus job =
                stream("large.txt", noisy, "--no-split", "-o", "out", "--json").summary();

        assertThat(Files.mismatch(terminal.path("out/mr-out-0"), terminal.path("large.txt")))
                .isEqualTo(-1);
        assertThat(terminal.fanfold("logs", job.id()).result())
                .contains("noise")
                .hasSizeLessThan(100_000);
        assertThat(stream("large.txt", "head -1", "--no-split").result()).hasSize(1024);
        Files.delete(terminal.path("large.txt"));
        Trees.delete(terminal.path("out"));
    }

    @Test
    void aFileNameIsOneArgumentAndNeverCode() throws Exception {
        terminal.write("odd/a b; touch x", "");

        Program run = terminal.fanfold("run", "each", "odd", "--command", "printf '[%s]\\n' {}; test ! -e x");

        assertThat(run.result()).isEqualTo("[" + terminal.path("odd/a b; touch x") + "]\n");
    }

    @Test
    void commandsGetNoneOfTheWorkersSecrets() throws Exception {
        assertThat(stream("in.txt", "env").result()).contains("PATH=").doesNotContain("SPRING_", "FANFOLD_TOKEN");
    }

    @Test
    void aCombinerThatChangesKeysIsSortedAgain() throws Exception {
        assertThat(stream("in.txt", "cat", "--combiner", "tr ab zy", "--reducer", "cat")
                        .result())
                .isEqualTo("y\nz\n");
    }

    @Test
    void aCancelLeavesNoProcessAndASilentCommandOutlastsThreeLeases() throws Exception {
        Path runs = terminal.path("runs");
        long threeLeases = 3 * Cluster.SHORT_LEASE.toSeconds();
        Program silent = stream("in.txt", "echo ran >> '" + runs + "'; sleep " + threeLeases + "; cat");

        Sleeper sleeper = new Sleeper(terminal);
        String id = terminal.detach("run", "stream", "in.txt", "--mapper", sleeper.command(), "-o", "out");
        sleeper.awaitStart();
        terminal.fanfold("cancel", id).exitsWith(0);
        sleeper.awaitEnd();
        assertThat(rest.awaitEnd(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(terminal.path("out")).doesNotExist();

        assertThat(silent.result()).isEqualTo("b\na\n");
        assertThat(runs).hasContent("ran");
    }

    private Program stream(String input, String mapper, Object... options) throws IOException {
        return terminal.fanfold("run", "stream", input, "--mapper", mapper, List.of(options));
    }

    private String failure(String mapper, Object... options) throws Exception {
        return stream("in.txt", mapper, "--attempts", 1, List.of(options))
                .exitsWith(1)
                .err();
    }
}
