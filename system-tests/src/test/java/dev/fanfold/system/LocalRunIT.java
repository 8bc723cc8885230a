package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanfold.system.harness.Checkout;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.harness.Terminal;
import dev.fanfold.system.harness.Trees;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A local run as a process: what it loads, and what it leaves when it is stopped or runs out of room. */
class LocalRunIT {
    @AutoClose
    private Terminal terminal;

    private Corpus corpus;

    @BeforeEach
    void open(TestInfo test) throws IOException {
        terminal = new Terminal(Checkout.freshDirectory(
                "local/" + test.getTestMethod().orElseThrow().getName()));
        corpus = new Corpus(terminal.path("books"), 4, 300);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itLoadsNoSpringNoBrokerAndNoDatabaseAndThePageOnlyForAReport(boolean reports) throws Exception {
        terminal.export("FANFOLD_JAVA_OPTS", "-Xlog:class+load:file=classes.log");

        Program run = reports
                ? terminal.fanfold("run", "wordcount", "books", "--report", "r.html")
                : terminal.fanfold("run", "wordcount", "books");

        assertThat(run.result()).isEqualTo(corpus.wordCount());
        List<String> loaded = Files.readAllLines(terminal.path("classes.log"));
        assertThat(loaded).anyMatch(line -> line.contains(" dev.fanfold.scheduler.Scheduler "));
        assertThat(loaded)
                .noneMatch(Pattern.compile(" (org\\.springframework|com\\.rabbitmq|org\\.apache\\.qpid|org\\.h2)\\.")
                        .asPredicate());
        Pattern page = Pattern.compile(" (dev\\.fanfold\\.page|org\\.thymeleaf|ognl)\\.|\\.(ReportFile|JobHistory) ");
        assertThat(loaded.stream().anyMatch(page.asPredicate())).isEqualTo(reports);
    }

    @Test
    void controlCCancelsTheJobAndLeavesNothing() throws Exception {
        Script script = new Script(terminal).order("2-1", Cues.HOLD);
        // A process that a shell has put in the background passes on an ignored SIGINT.
        Program run = terminal.fanfoldWithin(
                "exec perl -e '$SIG{INT} = \"DEFAULT\"; exec @ARGV' \"$@\"",
                script.wordCount(corpus),
                "--reducers",
                2,
                "-o",
                "results/out");
        script.awaitBegun("2-1", 1);

        run.signal("INT");

        run.exitsWith(130);
        assertThat(Trees.names(terminal.path("results"))).isEmpty();
        assertThat(terminal.temporaryDirectory()).isEmptyDirectory();
    }

    @Test
    void theNextRunClearsWhatAKilledOneLeft() throws Exception {
        Script script = new Script(terminal).order("2-1", Cues.HOLD);
        Program killed =
                terminal.fanfold(script.wordCount(corpus), "--reducers", 2, "--threads", 1, "-o", "results/out");
        script.awaitBegun("2-1", 1);
        killed.kill();
        assertThat(terminal.temporaryDirectory()).isNotEmptyDirectory();
        assertThat(terminal.path("results/out")).doesNotExist();

        terminal.fanfold("run", "wordcount", "books", "-o", "results/out").exitsWith(0);

        assertThat(Corpus.sorted(Trees.output(terminal.path("results/out")))).isEqualTo(corpus.wordCount());
        assertThat(Trees.names(terminal.path("results"))).containsExactly("out");
        assertThat(terminal.temporaryDirectory()).isEmptyDirectory();
    }

    @Test
    void aKilledRunIsResumedFromItsFinishedCommands() throws Exception {
        terminal.write("list", "a\nb\nc\n");
        Path ran = terminal.path("ran");
        String command = "echo {} | tee -a " + ran + "; [ {} != b ] || [ -e " + terminal.path("go") + " ] || sleep 600";
        List<Object> each = List.of(
                "run", "each", "--args", "list", "--command", command, "--threads", 1, "--no-split", "-o", "out");
        Program killed = terminal.fanfold(each);
        await("the second command")
                .until(() -> Files.exists(ran) && Files.readString(ran).contains("b"));
        killed.kill();
        terminal.write("go", "");

        terminal.fanfold(each, "--resume").exitsWith(0);

        assertThat(ran).hasContent("a\nb\nb\nc");
        assertThat(terminal.path("out/mr-out-0")).hasContent("a\nb\nc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tmp", "disk"})
    void aFullDiskIsNamedAndHarmsNoEarlierOutput(String scratch) throws Exception {
        Files.createDirectory(terminal.path("disk"));
        // The small disk exists only for the processes in this namespace.
        String onSmallDisk =
                "unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=1m small disk && %s' sh \"$@\"";
        assumeTrue(
                terminal.fanfoldWithin(onSmallDisk.formatted("true")).status() == 0, "needs Linux's user namespaces");
        terminal.write("large.txt", corpus.text().repeat(200));

        Program runs = terminal.fanfoldWithin(onSmallDisk.formatted("""
                "$@" run wordcount books -o disk/out --quiet
                "$@" run sort large.txt -o disk/out --overwrite --attempts 1 --scratch %s
                status=$?; cp -a disk seen; exit $status""".formatted(scratch)));

        assertThat(runs.exitsWith(1).err())
                .contains("No space left on device", "/disk/")
                .doesNotContain("\tat ");
        assertThat(Trees.names(terminal.path("seen"))).containsExactly("out");
        assertThat(Corpus.sorted(Trees.output(terminal.path("seen/out")))).isEqualTo(corpus.wordCount());
        assertThat(terminal.temporaryDirectory()).isEmptyDirectory();
    }
}
