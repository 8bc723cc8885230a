package dev.fanfold.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfold.broker.EmbeddedBroker;
import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.BrokerReportQueue;
import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.engine.Engine;
import dev.fanfold.engine.EngineSettings;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.runtime.worker.WorkerListener;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The whole application as a client sees it: over TLS, on H2 and the embedded broker, with a worker in this process. */
@ExtendWith(OutputCaptureExtension.class)
class CoordinatorApplicationTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String BROKER_PASSWORD = "broker-secret";

    @TempDir
    static Path directory;

    private static final Deque<AutoCloseable> running = new ArrayDeque<>();
    private static TlsClient client;
    private static String url;
    private static String token;

    @BeforeAll
    static void start() throws Exception {
        client = new TlsClient(directory.resolve("tls.p12"));
        EmbeddedBroker broker = EmbeddedBroker.start(0, "test", BROKER_PASSWORD, directory.resolve("broker"));
        running.push(broker);
        ConfigurableApplicationContext context = SpringApplication.run(
                CoordinatorApplication.class,
                "--fanfold.directory=" + Path.of("").toAbsolutePath().relativize(directory.resolve("a home")),
                "--fanfold.lease=2m",
                "--fanfold.limits.active-jobs=2",
                "--server.port=0",
                "--server.ssl.bundle=web",
                "--spring.ssl.bundle.jks.web.keystore.location="
                        + directory.resolve("tls.p12").toUri(),
                "--spring.ssl.bundle.jks.web.keystore.password=" + TlsClient.KEY_STORE_PASSWORD,
                "--spring.rabbitmq.addresses=amqp://test:" + BROKER_PASSWORD + "@127.0.0.1:" + broker.port());
        running.push(context);
        url = Files.readString(directory.resolve("a home/url")).strip();
        token = Files.readString(directory.resolve("a home/token")).strip();

        Storage storage = Storages.standard();
        Engine engine = new Engine(storage, new EngineSettings(16 << 20, directory.resolve("worker"), true));
        Worker worker = new Worker(
                "w1",
                2,
                engine,
                storage,
                new BrokerReportQueue(context.getBean(Broker.class)),
                new WorkerListener() {});
        worker.start();
        Subscription slots = context.getBean(Subscriptions.class).tasks(2, task -> {
            worker.handle(task.message(), task.redelivered());
            task.ack().run();
        });
        running.push(() -> {
            slots.stop(PATIENCE);
            worker.drain(Duration.ZERO);
            engine.close();
        });
        await().atMost(PATIENCE).until(() -> json(get("/api/workers")).size() == 1);
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : running) {
            part.close();
        }
    }

    @Test
    void aJobOverAnUploadStreamsItsResultUntilThatIsReleased() throws Exception {
        String sha256 =
                json(call("POST", "/api/uploads", "b a=b&a\n")).get("sha256").asString();
        String job = run("{\"job\": \"wordcount\", \"inputs\": [{\"sha256\": \"" + sha256 + "\"}]}", "SUCCEEDED");

        HttpResponse<String> result = get(job + "/result");
        assertThat(result.body()).isEqualTo("a 2\nb 2\n");
        assertThat(result.headers().firstValueAsLong("Content-Length")).hasValue(8);
        assertThat(json(get(job + "/attempts?size=2&page=1")).get("items")).hasSize(1);

        assertThat(call("DELETE", job + "/result", "").statusCode()).isEqualTo(204);
        assertThat(get(job + "/result").statusCode()).isEqualTo(404);
    }

    @Test
    void piecesAreListedInOrderAndHaveTheBytesOfALocalRun() throws Exception {
        Path input = Files.writeString(directory.resolve("letters.txt"), "f\ne\nd\nc\nb\na\n".repeat(3));
        Path local = directory.resolve("local pieces");
        LocalJob.of("sort")
                .input(input)
                .reducers(2)
                .output(new OutputSpec(
                        Locations.asDirectory(local.toUri()), false, false, OutputSpec.Compression.GZIP, 1L))
                .run();
        String job = run("""
                {"job": "sort", "inputs": "%s", "parallelism": {"reducers": 2},
                 "output": {"directory": "%s/pieces", "compression": "gzip", "partBytes": 1}}
                """.formatted(input, directory), "SUCCEEDED");

        List<String> names = json(get(job + "/parts")).findValuesAsString("name");
        assertThat(names).hasSize(18).isSorted().contains("mr-out-0-0001.gz", "mr-out-1-0001.gz");
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index);
            assertThat(directory.resolve("pieces").resolve(name)).hasSameBinaryContentAs(local.resolve(name));
            assertThat(get(job + "/parts/" + index).headers().firstValue("Content-Disposition"))
                    .hasValue("attachment; filename=\"" + name + "\"");
        }
        assertThat(get(job + "/parts/18").statusCode()).isEqualTo(404);
    }

    @Test
    void aMapOnlyJobServesItsFinishedPartsWhileItRuns() throws Exception {
        Path input = Files.createDirectory(directory.resolve("early"));
        Files.writeString(input.resolve("a"), "a\n");
        Files.writeString(input.resolve("b"), "b\n");
        Path go = directory.resolve("go on");
        String job = submit("""
                {"job": "stream", "inputs": "%s", "parallelism": {"splitBytes": 100},
                 "params": {"mapper": "read x; until [ $x = a -o -e '%s' ]; do sleep 0.02; done; echo $x"}}
                """.formatted(input, go));

        await().atMost(PATIENCE).until(() -> json(get(job + "/finished-parts")).size() == 1);
        assertThat(get(job + "/finished-parts/0").body()).isEqualTo("a\n");
        assertThat(get(job + "/finished-parts/1").statusCode()).isEqualTo(404);
        assertThat(get(job + "/finished-parts?first=-1").statusCode()).isEqualTo(400);

        Files.createFile(go);
        awaitState(job, "SUCCEEDED");
        assertThat(get(job + "/result?first=1").body()).isEqualTo("b\n");
        call("DELETE", job + "/result", "");
        assertThat(get(job + "/finished-parts/0").statusCode()).isEqualTo(404);
    }

    @Test
    void partsAreDownloadedAndAChangedOneNeverLooksWhole() throws Exception {
        String lines = "a line\n".repeat(100_000);
        Files.writeString(directory.resolve("50% lines.txt"), lines);
        String job = run("""
                {"job": "sort", "workingDirectory": "%s", "inputs": "50%% lines.txt", "output": "100%% sorted", "parallelism": {"reducers": 1}}
                """.formatted(directory), "SUCCEEDED");

        assertThat(json(get(job + "/parts")).findValuesAsString("name")).containsExactly("mr-out-0");
        assertThat(get(job + "/parts/mr-out-0").body()).isEqualTo(lines);
        assertThat(get(job + "/parts/_SUCCESS").statusCode()).isEqualTo(404);

        Path part = Files.writeString(directory.resolve("100% sorted/mr-out-0"), lines.replace('a', 'b'));
        assertThatThrownBy(() -> get(job + "/parts/mr-out-0")).isInstanceOf(IOException.class);
        Files.writeString(part, "shorter");
        assertThat(json(get(job + "/result")).get("detail").asString()).contains("has changed since the job wrote it");
    }

    @Test
    void aSpecIsStoredAsItWasSentAndCanBeSentAgain() throws Exception {
        JsonNode upload = json(call("POST", "/api/uploads", "x"));
        URI location = URI.create(upload.get("location").asString());
        Attachment side =
                new Attachment("é x.txt", location, upload.get("sha256").asString());
        JobSpec spec = new JobSpec(
                "wordcount",
                null,
                Map.of(),
                URI.create("file:///caf%E9/"),
                List.of(new InputSpec("", "-", location)),
                List.of(),
                List.of(side),
                new ReadOptions(true, true, "ISO-8859-1", 3, 1000),
                new OutputSpec(
                        Locations.child(directory.toUri(), OS.MAC.isCurrentOs() ? "cafe/" : "caf%E9/"),
                        true,
                        true,
                        OutputSpec.Compression.GZIP,
                        1000L),
                new Parallelism(2, 7L, false),
                new Policy(2, Duration.ofMinutes(3), false, -1));
        String body = JsonMapper.shared().writeValueAsString(spec);

        HttpResponse<String> first = call("POST", "/api/jobs", body, "Idempotency-Key", "once");
        HttpResponse<String> again = call("POST", "/api/jobs", body, "Idempotency-Key", "once");

        assertThat(List.of(first.statusCode(), again.statusCode())).containsExactly(201, 200);
        assertThat(json(again).get("id")).isEqualTo(json(first).get("id"));
        String job = first.headers().firstValue("Location").orElseThrow();
        assertThat(JsonMapper.shared().readValue(get(job + "/spec").body(), JobSpec.class))
                .isEqualTo(spec);
        awaitState(job, "SUCCEEDED");
    }

    @Test
    void optionsBecomeLimitsAndInputsAsOnTheCommandLine() throws Exception {
        Path files = Files.createDirectory(directory.resolve("files"));
        Files.writeString(files.resolve("a"), "");
        Files.writeString(files.resolve("b"), "b\n");
        Path list = Files.writeString(directory.resolve("sums"), "d41d8cd98f00b204e9800998ecf8427e  a\n");

        String each = run("""
                {"job": "each", "params": {"command": "grep b", "max-failed": 1}, "inputs": "%s"}
                """.formatted(files), "SUCCEEDED");
        String check = run("""
                {"job": "checksum", "params": {"check": "%s", "root": "%s"}}
                """.formatted(list, files), "SUCCEEDED");
        String checkAgain = run(get(check + "/spec").body(), "SUCCEEDED");

        assertThat(get(each + "/result").body()).isEqualTo("b\n");
        assertThat(get(check + "/result").body())
                .isEqualTo("a: OK\nb: FAILED not in the list\n")
                .isEqualTo(get(checkAgain + "/result").body());
    }

    @Test
    void aResumedJobDoesOnlyWhatIsNewAndReplacesItsOutput() throws Exception {
        Path files = Files.createDirectory(directory.resolve("growing"));
        Files.writeString(files.resolve("a"), "x y\n");
        String body = """
                {"job": "%s", "params": %s, "inputs": "%s", "output": "%s", "policy": {"resume": "SAME_FILES"}}
                """;
        String count = body.formatted("wordcount", "{}", files, directory.resolve("counted"));
        String each = body.formatted("each", "{\"command\": \"cat\"}", files, directory.resolve("copied"));
        run(count, "SUCCEEDED");
        run(each, "SUCCEEDED");
        Files.writeString(files.resolve("b"), "y\n");

        String counted = run(count, "SUCCEEDED");
        String copied = run(each, "SUCCEEDED");

        assertThat(get(counted + "/result").body()).isEqualTo("x 1\ny 2\n");
        assertThat(json(get(counted)).at("/counters/fanfold.reused_tasks").asLong())
                .isEqualTo(1);
        assertThat(get(copied + "/result").body()).isEqualTo("x y\ny\n");
        assertThat(json(get(copied)).at("/counters/fanfold.reused_units").asLong())
                .isEqualTo(1);
    }

    @Test
    void aJobThatDrawsItsOwnSeedIsTheSameWhenSubmittedAgain() throws Exception {
        Path lines = Files.writeString(directory.resolve("drawn.txt"), "a\nb\n");
        for (String job : List.of("shuffle", "dedupe")) {
            String body = """
                    {"job": "%s", "name": "drawn-%s", "inputs": "%s"}
                    """.formatted(job, job, lines);

            String first = run(body, "SUCCEEDED");
            HttpResponse<String> again = call("POST", "/api/jobs", body);

            assertThat(again.statusCode()).isEqualTo(200);
            assertThat(first).endsWith(json(again).get("id").asString());
        }
    }

    @Test
    void openApiGivesEachJobsParameters() throws Exception {
        JsonNode schemas = json(get("/api/openapi.json")).at("/components/schemas");

        assertThat(schemas.at("/JobRequest/properties/params/anyOf").findValuesAsString("$ref"))
                .contains("#/components/schemas/each.params");
        assertThat(schemas.at("/each.params/required")).hasToString("[\"command\"]");
        assertThat(schemas.at("/each.params/properties/max-failed/type").asString())
                .isEqualTo("integer");
        assertThat(schemas.at("/each.params/properties/env/items/type").asString())
                .isEqualTo("string");
        assertThat(schemas.at("/checksum.params/properties/algorithm/enum/2").asString())
                .isEqualTo("sha256");
        assertThat(schemas.at("/checksum.params/properties/algorithm/default").asString())
                .isEqualTo("md5");
        assertThat(schemas.at("/stream.params/properties").propertyNames())
                .contains("mapper")
                .doesNotContain("hadoop");
    }

    @Test
    void aFailedJobShowsItsLogAndCanBeRetried(CapturedOutput output) throws Exception {
        Path input = Files.writeString(directory.resolve("one.txt"), "one\n");
        Path mended = directory.resolve("mended");
        String job = run("""
                {"job": "stream", "params": {"mapper": "echo users-own-text >&2; test -e '%s' && cat"}, "inputs": "%s", "policy": {"attempts": 1}}
                """.formatted(mended, input), "FAILED");

        assertThat(get(job + "/logs").body()).containsPattern("task 0, version 1, on w1: failed ==\nusers-own-text\n");
        assertThat(get(job + "/result").statusCode()).isEqualTo(409);
        assertThat(json(get("/api/jobs?state=failed")).get("total").asInt()).isEqualTo(1);
        String id = job.substring(job.lastIndexOf('/') + 1);
        await().atMost(PATIENCE).until(() -> output.getAll().contains("job=" + id + " task=1-0 version=1 "));
        assertThat(output.getAll()).doesNotContain("users-own-text");

        Files.createFile(mended);
        call("POST", job + "/retry", "");
        awaitState(job, "SUCCEEDED");
        assertThat(get(job + "/result").body()).isEqualTo("one\n");
        assertThat(call("POST", job + "/cancel", "").statusCode()).isEqualTo(409);
        assertThat(get("/actuator/prometheus").body())
                .containsPattern("fanfold_attempts_seconds_count\\{state=\"failed\"} 1\n")
                .contains(
                        "fanfold_queue_depth ",
                        "fanfold_attempts_retries_total ",
                        "fanfold_leases_expired_total 0",
                        "fanfold_reports_stale_total 0");
    }

    @Test
    void aJobPastTheLimitIsRefusedWhileTheOthersGoOn() throws Exception {
        Path input = Files.writeString(directory.resolve("held.txt"), "held\n");
        Path released = directory.resolve("released");
        String spec = """
                {"job": "stream", "params": {"mapper": "until test -e '%s'; do sleep 0.05; done; cat"}, "inputs": "%s"}
                """.formatted(released, input);
        List<HttpResponse<String>> accepted = List.of(call("POST", "/api/jobs", spec), call("POST", "/api/jobs", spec));
        HttpResponse<String> refused = call("POST", "/api/jobs", spec);
        Files.createFile(released);

        assertThat(refused.statusCode()).isEqualTo(429);
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        for (HttpResponse<String> response : accepted) {
            awaitState(response.headers().firstValue("Location").orElseThrow(), "SUCCEEDED");
        }
    }

    @Test
    void anUnknownJobIsNotFoundOnAnyRoute() throws Exception {
        for (String route : List.of(
                "",
                "?wait=1",
                "/spec",
                "/attempts",
                "/logs",
                "/result",
                "/parts",
                "/parts/mr-out-0",
                "/finished-parts")) {
            HttpResponse<String> response = get("/api/jobs/nothing" + route);
            assertThat(response.statusCode()).as(route).isEqualTo(404);
            assertThat(json(response).get("detail").asString()).contains("nothing");
            assertThat(response.headers().firstValue("X-Content-Type-Options")).hasValue("nosniff");
        }
    }

    @Test
    void onlyHealthIsOpenAndNothingShowsASecret(CapturedOutput output) throws Exception {
        assertThat(url).startsWith("https://127.0.0.1:");
        for (String probe : List.of("liveness", "readiness")) {
            await().atMost(PATIENCE)
                    .until(
                            () -> client.send("GET", url + "/actuator/health/" + probe, "")
                                    .body(),
                            "{\"status\":\"UP\"}"::equals);
        }
        StringBuilder shown = new StringBuilder();
        for (String route : List.of(
                "/actuator",
                "/actuator/prometheus",
                "/actuator/env",
                "/actuator/heapdump",
                "/api/openapi.json",
                "/api/openapi.json.yaml",
                "/error",
                "/other")) {
            assertThat(client.send("GET", url + route, "").statusCode())
                    .as(route)
                    .isEqualTo(401);
            shown.append(get(route).body());
        }
        assertThat(get("/actuator/env").statusCode()).isEqualTo(404);
        assertThat(json(get("/actuator/health/readiness")).get("components").propertyNames())
                .contains("broker", "listeners", "db", "storage", "leader");
        assertThat(shown + get("/actuator/health").body() + output.getAll())
                .doesNotContain(token, BROKER_PASSWORD, TlsClient.KEY_STORE_PASSWORD);
    }

    @Test
    void openApiDescribesTheRoutesThatTheManualLists() throws Exception {
        JsonNode document = json(get("/api/openapi.json"));
        String manual = Files.readString(Path.of("../docs/rest.md"));

        assertThat(document.at("/components/schemas/JobRequest/properties").propertyNames())
                .contains("job", "inputs");
        assertThat(document.get("paths").propertyNames()).contains("/api/jobs", "/api/uploads/{sha256}");
        document.get("paths")
                .forEachEntry((path, methods) -> methods.propertyNames()
                        .forEach(method ->
                                assertThat(manual).contains("`" + method.toUpperCase(Locale.ROOT) + " " + path)));
    }

    private static String submit(String body) throws Exception {
        HttpResponse<String> response = call("POST", "/api/jobs", body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
        return response.headers().firstValue("Location").orElseThrow();
    }

    private static String run(String body, String expectedState) throws Exception {
        String job = submit(body);
        awaitState(job, expectedState);
        return job;
    }

    private static void awaitState(String job, String expected) throws Exception {
        HttpResponse<String> ended = get(job + "?wait=60");
        assertThat(json(ended).get("state").asString()).as(ended.body()).isEqualTo(expected);
    }

    private static HttpResponse<String> get(String path) throws Exception {
        return call("GET", path, "");
    }

    private static HttpResponse<String> call(String method, String path, String body, String... headers)
            throws Exception {
        String[] all = Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
                .toArray(String[]::new);
        return client.send(method, url + path, body, all);
    }

    private static JsonNode json(HttpResponse<String> response) {
        return JsonMapper.shared().readTree(response.body());
    }
}
