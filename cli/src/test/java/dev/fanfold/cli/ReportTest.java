package dev.fanfold.cli;

import static dev.fanfold.cli.FakeCoordinator.job;
import static dev.fanfold.cli.FakeCoordinator.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.cli.FakeShell.Result;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    @TempDir
    Path directory;

    private FakeShell shell;

    @BeforeEach
    void makeShell() throws IOException {
        shell = new FakeShell(directory);
        shell.write("in/1.txt", "b a\n");
        shell.write("in/2.txt", "a\n");
    }

    private Document report() throws IOException {
        return Jsoup.parse(directory.resolve("r.html"));
    }

    @Test
    void aRunWritesItsPageOverAnEarlierOneAndPrintsWhatItWouldWithout() throws IOException {
        assertThat(shell.run("run sort gone --report r.html").status()).isEqualTo(2);
        assertThat(report().select("#failure").text()).contains("The input gone does not exist");

        Result result = shell.run("run wordcount in/*.txt -q --split-size 4 --reducers 1 --report r.html");

        assertThat(result).isEqualTo(new Result(0, "a 2\nb 1\n", ""));
        assertThat(report().title()).isEqualTo("wordcount: succeeded · Fanfold");
        assertThat(report().select("#timeline .row .bar.succeeded")).hasSize(4);
        assertThat(report().select("#skew h2").text()).isEqualTo("Skew in map");
        assertThat(report().select("#counters tr").eachText()).contains("fanfold.input_bytes 6");
    }

    @Test
    void aFailedCommandsOutputIsThereOnceWithoutColoursOrVariables() throws IOException {
        shell.write("fail.sh", "echo \"key $KEY\"; seq 100 111; printf '\\033[31mBoom\\033[0m\\n'; exit 3");

        Result result = shell.run(
                "run stream in/2.txt --file fail.sh --env KEY=hunter2 --attempts 2 --report r.html --mapper",
                "sh fail.sh >&2");

        assertThat(result.status()).isEqualTo(1);
        assertThat(report().select("#failure > pre").text()).contains("standard error:\n    101\n", "111\n    Boom\n");
        assertThat(report().select("#log pre").text()).isEqualTo("key $KEY\n100");
        assertThat(report().select("#timeline .row .bar.failed")).hasSize(2);
        assertThat(directory.resolve("r.html")).content(UTF_8).contains("KEY=…").doesNotContain("hunter2", "[31m");
    }

    @Test
    void aPythonTracebackIsThereOnceWithoutColoursOrVariables() throws IOException {
        shell.write("bad.py", """
                import os
                def mapper(line):
                    raise ValueError(chr(27) + "[1mno " + os.environ["KEY"])
                """);

        shell.run("run bad.py in/2.txt --env KEY=hunter2 --attempts 1 --report r.html");

        assertThat(report().select("#failure").text())
                .containsOnlyOnce("Traceback")
                .containsOnlyOnce("ValueError: no $KEY");
        assertThat(report().html()).doesNotContain("hunter2");
    }

    @Test
    void theReportIsWrittenByTheTimeThatCtrlCEndsTheProcess() throws Exception {
        Path started = directory.resolve("started");
        CompletableFuture<Result> run =
                shell.start("run stream in/2.txt --report r.html --mapper", "touch '" + started + "'; sleep 600");
        await().atMost(2, MINUTES).until(() -> Files.exists(started));

        shell.pressCtrlC();

        assertThat(report().title()).isEqualTo("stream: cancelled · Fanfold");
        assertThat(report().select("#timeline .row .bar.stage-plan.succeeded")).hasSize(1);
        assertThat(run.get(2, MINUTES).status()).isEqualTo(130);
    }

    @Test
    void ctrlCOnAClusterReportsEveryPageOfAttempts() throws Exception {
        Instant start = Instant.EPOCH;
        List<AttemptStatus> attempts = IntStream.rangeClosed(1, 1001)
                .mapToObj(version -> new AttemptStatus(
                        new AttemptId("j1", 0, 0, version),
                        AttemptState.LOST,
                        true,
                        false,
                        false,
                        "far",
                        start,
                        start,
                        start,
                        null,
                        0,
                        0,
                        null,
                        null))
                .toList();
        try (FakeCoordinator coordinator = new FakeCoordinator()) {
            coordinator.on("POST /api/jobs", job(JobState.QUEUED));
            coordinator.on("GET /api/workers", json(List.of()));
            coordinator.on("GET /api/jobs/j1", job(JobState.QUEUED));
            coordinator.on("POST /api/jobs/j1/cancel", job(JobState.CANCELLED));
            coordinator.on(
                    "GET /api/jobs/j1/attempts",
                    json(new Page<>(attempts.subList(0, 1000), 1001)),
                    json(new Page<>(attempts.subList(1000, 1001), 1001)));
            CompletableFuture<Result> run =
                    shell.start("run sort in --report r.html --coordinator " + coordinator.url());
            await().atMost(2, MINUTES).until(() -> shell.err().contains("Job j1 on"));
            coordinator.on(
                    "GET /api/jobs/j1/spec",
                    FakeCoordinator.text(
                            coordinator.requests("POST /api/jobs").get(0).body()));

            shell.pressCtrlC();

            assertThat(run.get(2, MINUTES).status()).isEqualTo(130);
        }
        assertThat(report().title()).isEqualTo("sort: cancelled · Fanfold");
        assertThat(report().select("#timeline .label").text()).startsWith("far 1,001 attempts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in --report none/r.html              | none/r.html: No such file
            in --report in                       | not a regular file
            in --report -                        | not a regular file
            in --report s3://bucket/r.html       | not a regular file
            in --report notes.txt                | is not an earlier report
            in --report in/1.txt                 | the job reads it
            in --report link                     | the job reads it
            in/../in --report in/empty           | the job reads it
            */e* --report in/empty               | the job reads it
            i? --report in/empty                 | the job reads it
            notes.txt --file in --report link    | the job reads it
            in -o out --report out/r.html        | lies in the job's output
            in -o out --report out               | lies in the job's output
            in --joblog log --report ./log       | is also the --joblog
            in --detach --report r.html          | --report and --detach exclude each other
            """)
    void aPlaceThatIsUnusableOrInUseIsRefusedBeforeTheJobRuns(String arguments, String reason) throws IOException {
        shell.write("notes.txt", "mine");
        Files.createSymbolicLink(directory.resolve("link"), shell.write("in/empty", ""));

        Result result = shell.run("run stream --mapper cat " + arguments);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).containsIgnoringCase(reason);
        assertThat(result.out()).isEmpty();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder(".tmp", "in", "link", "notes.txt");
        assertThat(directory.resolve("notes.txt")).hasContent("mine");
        assertThat(directory.resolve("in/empty")).isEmptyFile();
    }

    @Test
    void aReportThatCannotBeWrittenAfterAllCostsTheJobNothing() {
        Result result =
                shell.run("run stream in/2.txt -q --report r.html --mapper", "mkdir '" + directory + "/r.html'; cat");

        assertThat(result).isEqualTo(new Result(0, "a\n", "Cannot write --report r.html: Is a directory.\n"));
    }
}
