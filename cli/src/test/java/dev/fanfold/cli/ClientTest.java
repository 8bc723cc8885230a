package dev.fanfold.cli;

import static dev.fanfold.cli.FakeCoordinator.HANG_UP;
import static dev.fanfold.cli.FakeCoordinator.body;
import static dev.fanfold.cli.FakeCoordinator.cutShort;
import static dev.fanfold.cli.FakeCoordinator.job;
import static dev.fanfold.cli.FakeCoordinator.json;
import static dev.fanfold.cli.FakeCoordinator.problem;
import static dev.fanfold.cli.FakeCoordinator.status;
import static dev.fanfold.cli.FakeCoordinator.text;
import static dev.fanfold.scheduler.status.JobState.CANCELLED;
import static dev.fanfold.scheduler.status.JobState.FAILED;
import static dev.fanfold.scheduler.status.JobState.QUEUED;
import static dev.fanfold.scheduler.status.JobState.RUNNING;
import static dev.fanfold.scheduler.status.JobState.SUCCEEDED;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.cli.FakeCoordinator.Request;
import dev.fanfold.cli.FakeShell.Result;
import dev.fanfold.cli.client.CoordinatorClient.Submitted;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class ClientTest {
    private static final String SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    @TempDir
    Path directory;

    private FakeShell shell;
    private FakeCoordinator coordinator;

    @BeforeEach
    void start() throws IOException {
        shell = new FakeShell(directory);
        coordinator = new FakeCoordinator();
        shell.environment.put("FANFOLD_COORDINATOR", coordinator.url());
        coordinator.on("POST /api/jobs", job(QUEUED));
        coordinator.on("GET /api/jobs/j1", job(SUCCEEDED));
        coordinator.on("GET /api/jobs/j1/result", text("one\ntwo\n"));
        coordinator.on("DELETE /api/jobs/j1/result", text("{}"));
        coordinator.on("GET /api/workers", json(List.of()));
    }

    @AfterEach
    void stop() {
        coordinator.close();
    }

    @Test
    void everyOptionReachesTheJobAndLocalContentIsUploaded() throws IOException {
        URI stored = URI.create("s3://bucket/uploads/abc");
        coordinator.on("PUT /api/uploads/" + SHA256_OF_ABC, json(Map.of("location", stored, "bytes", 3)));
        shell.write("lib/my.jar", "abc");
        shell.write("side.txt", "abc");

        Result result = shell.piping("abc")
                .run("run my.Job --jar lib/my.jar --file side.txt --param k=a,b --param k== --input users=u*.csv logs -"
                        + " -o out --overwrite --allow-empty --compress ZSTD --hidden --follow-links --encoding latin1"
                        + " --max-bad-records 5 --skip-damaged --max-record-size 1k --reducers 3 --split-size 1.5MiB --no-split"
                        + " --attempts 2 --task-timeout 90 --no-backups --priority -7 --name nightly --detach");

        assertThat(result).isEqualTo(new Result(0, "j1\n", ""));
        assertThat(coordinator.requests("PUT")).extracting(Request::body).containsExactly("abc", "abc", "abc");
        assertThat(new JsonMapper()
                        .readValue(coordinator.requests("POST").get(0).body(), JobSpec.class))
                .isEqualTo(new JobSpec(
                        "my.Job",
                        "nightly",
                        Map.of("k", List.of("a,b", "=")),
                        directory.toUri(),
                        List.of(
                                InputSpec.of("logs"),
                                new InputSpec("", "-", stored),
                                new InputSpec("users", "u*.csv", null)),
                        List.of(new Attachment("my.jar", stored, SHA256_OF_ABC)),
                        List.of(new Attachment("side.txt", stored, SHA256_OF_ABC)),
                        new ReadOptions(true, true, "ISO-8859-1", 5, 1024, true),
                        new OutputSpec(URI.create(directory.toUri() + "out/"), true, true, OutputSpec.Compression.ZSTD),
                        new Parallelism(3, 3L << 19, true),
                        new Policy(2, Duration.ofSeconds(90), false, -7)));
        assertThat(shell.temporary).isEmptyDirectory();
    }

    @Test
    void saysThatAJobIsAnEarlierOneAndWhenItRanHoweverQuiet() {
        coordinator.on("POST /api/jobs", json(new Submitted(FakeCoordinator.status("j1", "nightly", SUCCEEDED), true)));

        for (String options : List.of("", " -q", " -q --detach")) {
            Result result = shell.run("run sort in --name nightly" + options);

            assertThat(result.status()).isZero();
            assertThat(result.err())
                    .contains("Nothing new was started", "earlier job j1")
                    .contains("from 2020-01-01T00:00:00Z to 2020-01-01T00:01:15Z");
        }
        assertThat(shell.run("run sort in --name nightly --json").err().lines())
                .singleElement()
                .asString()
                .contains("\"id\":\"j1\"", "\"earlier\":true");
    }

    @Test
    void aVariableThatIsOnlyNamedGetsItsValueFromTheEnvironment() {
        shell.environment.put("API_KEY", "s3=cret");

        assertThat(shell.run("run each in --command true --env API_KEY --env A=1 --detach")
                        .status())
                .isZero();
        assertThat(coordinator.requests("POST").get(0).body()).contains("\"env\":[\"API_KEY=s3=cret\",\"A=1\"]");

        Result unset = shell.run("run each in --command true --env MISSING");
        assertThat(unset.status()).isEqualTo(2);
        assertThat(unset.err()).contains("--env MISSING names no variable");
    }

    @Test
    void sendsNoContentThatTheClusterHasOrWouldRefuse() throws IOException {
        shell.write("side.txt", "abc");
        coordinator.on(
                "GET /api/uploads/" + SHA256_OF_ABC,
                json(Map.of("location", "file:///abc")),
                problem(413, "Too large."));

        assertThat(shell.run("run stream in --mapper cat --file side.txt --detach")
                        .status())
                .isZero();
        assertThat(shell.run("run stream in --mapper cat --file side.txt"))
                .isEqualTo(new Result(2, "", "fanfold: Too large.\n"));
        assertThat(coordinator.requests("PUT")).isEmpty();
    }

    @Test
    void saysSoWhenTheWorkersMissAnInputThatTheClientSees() throws IOException {
        String missed = shell.run("run sort data --local --json").err();
        coordinator.on("GET /api/jobs/j1", body(200, "application/json", missed));
        assertThat(shell.run("run sort data").err()).contains("does not exist").doesNotContain("workers");

        shell.write("data", "");
        assertThat(shell.run("run sort data").err()).contains("the workers cannot see it");
    }

    @Test
    void printsTheResultAndThenReleasesIt() {
        Result result = shell.run("run sort in");

        assertThat(result.out()).isEqualTo("one\ntwo\n");
        assertThat(result.err()).contains("Job j1 on " + coordinator.url(), "in 1 min 15 s.");
        assertThat(coordinator.requests("DELETE")).hasSize(1);
    }

    @Test
    void ridesOutAnOutageAtEachStepWithOneJobAndOneCopyOfItsResult() {
        coordinator.on("POST /api/jobs", problem(503, "Starting."), HANG_UP, job(QUEUED));
        coordinator.on("GET /api/jobs/j1", HANG_UP, HANG_UP, HANG_UP, cutShort("{\"id\":\"j1\"}", 4), job(SUCCEEDED));
        coordinator.on(
                "GET /api/jobs/j1/result", cutShort("one\ntwo\n", 6), cutShort("one\ntwo\n", 2), text("one\ntwo\n"));

        Result result = shell.run("run sort in");

        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("one\ntwo\n");
        assertThat(result.err()).contains("Starting. Trying again for 2 min", "is back");
        assertThat(coordinator.requests("POST").stream().map(Request::key).distinct())
                .singleElement()
                .isNotNull();
    }

    @Test
    void anOutageThatLastsExitsWith3AndLeavesTheJobAlone() {
        coordinator.on("GET /api/jobs/j1", HANG_UP);

        Result result = shell.run("run sort in --reconnect-for 1ms");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("Cannot reach the coordinator at " + coordinator.url(), "'fanfold wait j1'");
        assertThat(coordinator.requests("POST /api/jobs/j1")).isEmpty();
    }

    @Test
    void aCoordinatorThatNeverAnsweredIsGivenUpAtOnceUnlessAStandbyAnswers() throws IOException {
        try (FakeCoordinator dead = new FakeCoordinator()) {
            dead.on("GET /api/workers", HANG_UP);

            Result alone = shell.run("workers --coordinator " + dead.url());
            Result withStandby = shell.run("workers --coordinator " + dead.url() + "," + coordinator.url());

            assertThat(alone.status()).isEqualTo(3);
            assertThat(alone.err()).doesNotContain("Trying again");
            assertThat(withStandby).isEqualTo(new Result(0, "No worker is connected.\n", ""));
        }
    }

    @Test
    void anotherKindOfServerIsNamedAsSuch() {
        coordinator.on("GET /api/workers", body(200, "text/html", "<html>"), body(404, "text/html", "<html>"));

        for (Result result : List.of(shell.run("workers"), shell.run("workers"))) {
            assertThat(result.status()).isEqualTo(3);
            assertThat(result.err()).contains("does not answer as a coordinator does");
        }
    }

    @Test
    void saysWhenNoWorkerIsConnectedAndCancelsOnCtrlC() throws Exception {
        coordinator.on("GET /api/jobs/j1", job(QUEUED));
        coordinator.on("POST /api/jobs/j1/cancel", job(CANCELLED));
        CompletableFuture<Result> run = shell.start("run sort in");
        await().atMost(2, MINUTES).until(() -> shell.err().contains("No worker is connected."));

        shell.pressCtrlC();

        assertThat(run.get(2, MINUTES).status()).isEqualTo(130);
        assertThat(shell.err()).containsOnlyOnce("No worker").endsWith("Interrupted. Job j1 is cancelled.\n");
        assertThat(coordinator.requests("POST /api/jobs/j1/cancel")).hasSize(1);
    }

    @Test
    void ctrlCDuringTheSubmissionCancelsTheJobThatItMakes() {
        coordinator.on("POST /api/jobs", exchange -> {
            shell.pressCtrlC();
            job(QUEUED).send(exchange);
        });
        coordinator.on("GET /api/jobs/j1", job(QUEUED));
        coordinator.on("POST /api/jobs/j1/cancel", job(CANCELLED));

        assertThat(shell.run("run sort in -q"))
                .isEqualTo(new Result(130, "", "fanfold: Interrupted. Job j1 is cancelled.\n"));
    }

    @Test
    void theTokenComesFromTheVariableThenTheNamedFileThenTheDefaultDirectory() throws IOException {
        shell.environment.remove("FANFOLD_COORDINATOR");
        shell.write(".fanfold/url", coordinator.url() + "/\n");
        shell.write(".fanfold/token", "usual\n");
        shell.write("token", "named\r\n");

        shell.run("workers");
        shell.environment.put("FANFOLD_TOKEN_FILE", "token");
        shell.run("workers");
        shell.environment.put("FANFOLD_TOKEN", "direct");
        shell.run("workers");

        assertThat(coordinator.requests("GET"))
                .extracting(Request::authorization)
                .containsExactly("Bearer usual", "Bearer named", "Bearer direct");
    }

    @Test
    void aTokenThatIsRefusedOrMalformedIsNeverShown() {
        coordinator.on("POST /api/jobs", problem(401, "No."));
        for (String token : List.of("s3cret", "s3cret\nmore")) {
            shell.environment.put("FANFOLD_TOKEN", token);

            Result result = shell.run("run sort in --verbose");

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("token from FANFOLD_TOKEN").doesNotContain("s3cret");
        }
    }

    @Test
    void waitExitsAsTheRunWouldAndStatusOnlyTells() {
        coordinator.on("GET /api/jobs/j1", job(RUNNING), job(FAILED));

        assertThat(shell.run("wait j1"))
                .isEqualTo(new Result(1, "", "fanfold: sort failed: It threw.\nBoom\n\tat Theirs.map\n"));
        assertThat(shell.run("wait j1 --json").out()).contains("\"state\":\"FAILED\"");
        assertThat(shell.run("status j1").status()).isZero();
        assertThat(shell.run("status j1").out()).startsWith("Job j1: failed\n").contains("STAGE", "It threw.");
    }

    @Test
    void aRefusalShowsTheCoordinatorsReason() {
        coordinator.on("POST /api/jobs/j1/retry", problem(409, "Job j1 has not failed."));

        assertThat(shell.run("retry j1")).isEqualTo(new Result(2, "", "fanfold: Job j1 has not failed.\n"));
    }

    @Test
    void aNameStandsForTheNewestJobThatHasExactlyIt() {
        coordinator.on(
                "GET /api/jobs",
                json(new Page<>(
                        List.of(
                                status("j4", "nightly2", JobState.RUNNING),
                                status("j3", "a&b", JobState.RUNNING),
                                status("j2", "nightly", JobState.RUNNING),
                                status("j1", "nightly", JobState.FAILED)),
                        4)));
        coordinator.on("GET /api/jobs/j2", json(status("j2", "nightly", JobState.RUNNING)));
        coordinator.on("POST /api/jobs/j3/cancel", json(status("j3", "a&b", JobState.CANCELLED)));

        assertThat(shell.run("status nightly").out()).startsWith("Job j2 (nightly): running");
        assertThat(shell.run("cancel a&b").out()).isEqualTo("Job j3 is cancelled.\n");
        assertThat(shell.run("status night").status()).isEqualTo(2);
        assertThat(shell.run("cancel ../workers").err()).contains("is not a job's id or name");

        shell.run("jobs --name ight");
        assertThat(coordinator.requests("GET /api/jobs"))
                .last()
                .extracting(FakeCoordinator.Request::query)
                .asString()
                .endsWith("&name=ight");
    }

    @Test
    void jobsGoesThroughPagesAndKeepsNamesHarmless() {
        var jobs = IntStream.range(0, 150)
                .mapToObj(n -> status("j" + n, "a\nb\033", SUCCEEDED))
                .toList();
        coordinator.on(
                "GET /api/jobs",
                json(new Page<>(jobs.subList(0, 100), 150)),
                json(new Page<>(jobs.subList(99, 150), 151)));

        Result result = shell.run("jobs --limit 120 --state succeeded");

        assertThat(result.out().lines()).hasSize(121).doesNotHaveDuplicates();
        assertThat(result.out()).endsWith("a\\x0ab\\x1b\n");
        assertThat(result.err()).contains("120 of 151");
        assertThat(coordinator.requests("GET"))
                .extracting(Request::query)
                .containsExactly("page=0&size=100&state=SUCCEEDED", "page=1&size=100&state=SUCCEEDED");
    }

    @Test
    void workersShowsWhyOneTakesNoTasks() {
        Instant now = Instant.now();
        coordinator.on(
                "GET /api/workers",
                json(List.of(new WorkerStatus("w1", 2, List.of(), now, now, "Cannot see /shared."))));

        assertThat(shell.run("workers").out()).containsPattern("w1 +2 +0 .* ago +Cannot see /shared.");
    }

    @Test
    void logsAndResultGoToStandardOutput() {
        coordinator.on("GET /api/jobs/j1/logs", text("é\n"));

        assertThat(shell.run("logs j1").out()).isEqualTo("é\n");
        assertThat(shell.run("logs j1 --json").out()).contains("\"logs\":\"é\\n\"");
        assertThat(shell.run("result j1").out()).isEqualTo("one\ntwo\n");
    }

    private static ResultPart part(int task, String text) {
        return new ResultPart("mr-out-" + task, URI.create("file:/scratch/" + task), text.length(), 1, task);
    }

    /** The job has finished its first task, and runs until the printer asks for what follows that. */
    private void finishFirstTask() {
        AtomicInteger polls = new AtomicInteger();
        coordinator.on("GET /api/jobs/j1/finished-parts", exchange -> {
            polls.incrementAndGet();
            json(List.of(part(0, "one\n"))).send(exchange);
        });
        coordinator.on("GET /api/jobs/j1/finished-parts/0", text("one\n"));
        coordinator.on(
                "GET /api/jobs/j1",
                exchange ->
                        job(polls.get() > 1 ? SUCCEEDED : JobState.COMMITTING).send(exchange));
    }

    @Test
    void aFinishedTaskIsPrintedWhileTheJobRunsAndNotFetchedAgain() {
        finishFirstTask();
        coordinator.on("GET /api/jobs/j1/parts", json(List.of(part(0, "one\n"), part(1, "two\n"))));
        coordinator.on("GET /api/jobs/j1/result", text("two\n"));

        assertThat(shell.run("run wordcount /in -q")).isEqualTo(new Result(0, "one\ntwo\n", ""));
        assertThat(coordinator.requests("GET /api/jobs/j1/result").get(0).query())
                .isEqualTo("first=1");
    }

    @Test
    void aPrintedTaskThatRanAgainAndDiffersFailsTheRun() {
        finishFirstTask();
        coordinator.on("GET /api/jobs/j1/parts", json(List.of(part(7, "uno\n"))));
        coordinator.on("GET /api/jobs/j1/result", text("uno\n"));

        Result result = shell.run("run wordcount /in");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("one\n");
        assertThat(result.err()).contains("that start is wrong");
    }

    @Test
    void aClosedStandardOutputCancelsTheJob() {
        finishFirstTask();
        coordinator.on("POST /api/jobs/j1/cancel", job(JobState.CANCELLED));
        shell.outputFailure = "Broken pipe";

        assertThat(shell.run("run wordcount /in -q")).isEqualTo(new Result(0, "", ""));
        assertThat(coordinator.requests("POST /api/jobs/j1/cancel")).hasSize(1);
    }
}
