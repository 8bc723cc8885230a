package dev.fanfold.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Script;
import dev.fanfold.system.harness.Trees;
import dev.fanfold.system.harness.Waits;
import dev.fanfold.system.jobs.Cues;
import dev.fanfold.system.jobs.VisibleClasses;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Built-in jobs and jobs in a jar do the same on a cluster as in a local run. */
class JobsIT extends OnSharedCluster {
    static Stream<List<String>> commands() {
        return Stream.of(
                List.of("wordcount", "books"),
                List.of("index", "books"),
                List.of("sort", "-k", "2", "-r", "books"),
                List.of("grep", "-H", "-i", "-e", "ka(to|ré)+", "books"),
                List.of("groupby", "--by", "user", "--count", "--sum", "bytes", "--mean", "bytes", "visits.csv.gz"),
                List.of("checksum", "--algorithm", "sha256", "books"),
                List.of("stream", "--mapper", "cut -d ' ' -f 1", "--reducer", "uniq -c", "books"),
                List.of("each", "--command", "wc -c < {}", "books"));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aBuiltInJobWritesTheSameBytesLocallyAndOnACluster(List<String> command) throws Exception {
        corpus(5);
        try (OutputStream table = new GZIPOutputStream(Files.newOutputStream(terminal.path("visits.csv.gz")))) {
            table.write(IntStream.range(0, 2000)
                    .mapToObj(row -> "\"user\n" + row % 97 + "\"," + row + ".5\n")
                    .collect(joining("", "user,bytes\n", ""))
                    .getBytes(UTF_8));
        }
        List<Object> run = List.of("run", command, "--reducers", 3, "--split-size", "20k");

        Program local = terminal.fanfold(run, "-o", "local", "--local", "--threads", 1);
        terminal.fanfold(run, "-o", "remote").exitsWith(0);
        local.exitsWith(0);

        assertThat(Trees.output(terminal.path("local"))).isNotBlank();
        assertThat(Trees.names(terminal.path("remote"))).isEqualTo(Trees.names(terminal.path("local")));
        for (String part : Trees.names(terminal.path("local"))) {
            assertThat(terminal.path("remote/" + part)).hasSameBinaryContentAs(terminal.path("local/" + part));
        }
    }

    @Test
    void standardInputIsSortedOnTheCluster() throws Exception {
        Corpus corpus = corpus(2);

        Program run = terminal.fanfoldWithin(
                "cat books/* | \"$@\"", "run", "sort", "-", "--split-size", "5k", "--reducers", 4);

        assertThat(run.result()).isEqualTo(Corpus.sorted(corpus.text()));
    }

    @Test
    void theReportOfAClustersJobHasItsAttemptsAndTheLogOfItsFailure() throws Exception {
        Files.writeString(terminal.path("in.txt"), "a\n");

        terminal.fanfold(
                        "run",
                        "stream",
                        "in.txt",
                        "--mapper",
                        "(echo first $KEY; seq 12) >&2; exit 3",
                        "--env",
                        "KEY=hunter2",
                        "--attempts",
                        1,
                        "--report",
                        "r.html")
                .exitsWith(1);

        assertThat(terminal.path("r.html"))
                .content(UTF_8)
                .contains("<samp>first $KEY</samp>", "map, task 0, version 1: failed", "KEY=…")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--local", "--priority=0"})
    void aJobInAJarSeesTheApiAndNoneOfFanfoldsLibraries(String where) throws Exception {
        String visible = "dev.fanfold.api.Job\n" + Cues.class.getName() + "\n";
        terminal.write("classes", visible + """
                dev.fanfold.engine.Engine
                org.apache.commons.compress.compressors.CompressorStreamFactory
                org.springframework.context.ApplicationContext
                tools.jackson.core.JsonParser
                """);

        assertThat(terminal.fanfold(script.run(VisibleClasses.class), "classes", where)
                        .result())
                .isEqualTo(visible);
    }

    @Test
    void aFailedJobShowsTheUsersTraceAndARetryGoesOnFromItsFinishedTasks() throws Exception {
        Corpus corpus = corpus(5);
        script.order("2-1", Cues.THROW);
        String id = terminal.detach(script.wordCount(corpus), "--reducers", 2, "--attempts", 2, "-o", "out");

        assertThat(terminal.fanfold("wait", id).exitsWith(1).err()).contains("Told to throw in 2-1-2", "Cues.java:");
        assertThat(terminal.path("out")).doesNotExist();

        script.order("2-1", Cues.GO);
        terminal.fanfold("retry", id).exitsWith(0);
        terminal.fanfold("wait", id).exitsWith(0);

        assertThat(Corpus.sorted(Trees.output(terminal.path("out")))).isEqualTo(corpus.wordCount());
        assertThat(script.begun("1")).hasSize(5);

        assertThat(terminal.fanfold(script.wordCount(corpus), "--reducers", 2, "-o", "out", "--resume")
                        .exitsWith(0)
                        .err())
                .contains("7 of 7 tasks", "left untouched");
    }

    @Test
    void aRetryOfACancelledJobRunsOnlyItsUnfinishedTasks() throws Exception {
        Corpus corpus = corpus(4);
        script.order("1-3", Cues.HOLD);
        String id = terminal.detach(script.wordCount(corpus), "--reducers", 1, "--no-backups");
        script.awaitBegun("1-3", 1);
        Waits.await("three maps").until(() -> rest.completed(id, 1) == 3);
        terminal.fanfold("cancel", id).exitsWith(0);

        script.order("1-3", Cues.GO);
        terminal.fanfold("retry", id).exitsWith(0);

        assertThat(rest.result(id)).isEqualTo(corpus.wordCount());
        assertThat(script.begun("1")).extracting(Script.Begun::task).containsExactly(0, 1, 2, 3, 3);
    }

    @Test
    void overwritingLeavesOnlyTheNewPartsAndAFailureLeavesTheOld() throws Exception {
        Corpus corpus = corpus(2);
        terminal.fanfold("run", "wordcount", "books", "--reducers", 4, "-o", "out")
                .exitsWith(0);
        String first = Trees.output(terminal.path("out"));

        script.order("2-1", Cues.THROW);
        terminal.fanfold(script.wordCount(corpus), "--reducers", 2, "--attempts", 1, "-o", "out", "--overwrite")
                .exitsWith(1);
        assertThat(Trees.output(terminal.path("out"))).isEqualTo(first);

        terminal.fanfold("run", "wordcount", "books", "--reducers", 2, "-o", "out", "--overwrite")
                .exitsWith(0);
        assertThat(Trees.names(terminal.path("out"))).containsExactly("_SUCCESS", "mr-out-0", "mr-out-1");
        assertThat(Corpus.sorted(Trees.output(terminal.path("out")))).isEqualTo(corpus.wordCount());
    }
}
