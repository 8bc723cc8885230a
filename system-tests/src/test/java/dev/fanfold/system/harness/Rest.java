package dev.fanfold.system.harness;

import static dev.fanfold.system.harness.Waits.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A coordinator's REST API. A request that fails throws {@link UncheckedIOException}, which waits ride out. */
public final class Rest {
    private static final JsonMapper JSON = new JsonMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final int PAGE_SIZE = 200;

    /** The coordinators of the clusters that are open, by address. */
    private static final Map<String, Rest> open = new ConcurrentHashMap<>();

    private final String url;
    private final String token;

    Rest(String url, String token) {
        this.url = url;
        this.token = token;
    }

    /** Has {@link #describeAll} ask this coordinator, until {@link #forget}. */
    Rest remember() {
        open.put(url, this);
        return this;
    }

    void forget() {
        open.remove(url);
    }

    static void describeAll(PrintStream out) {
        for (Rest rest : open.values()) {
            out.println(rest.url);
            try {
                rest.describe(out);
            } catch (UncheckedIOException down) {
                out.println(down.getMessage());
            }
        }
    }

    private void describe(PrintStream out) {
        JSON.readTree(get("/api/workers")).forEach(out::println);
        for (JsonNode job : JSON.readTree(get("/api/jobs?size=" + PAGE_SIZE)).get("items")) {
            if (!JobState.valueOf(job.get("state").asString()).ended()) {
                out.println(job);
                String attempts = get("/api/jobs/" + job.get("id").asString() + "/attempts?size=" + PAGE_SIZE);
                JSON.readTree(attempts).get("items").forEach(out::println);
            }
        }
    }

    static JobStatus parseJob(String json) {
        return JSON.readValue(json, JobStatus.class);
    }

    public String token() {
        return token;
    }

    public String url() {
        return url;
    }

    public boolean isReady() {
        return isUp("readiness");
    }

    boolean isUp(String probe) {
        try {
            return get("/actuator/health/" + probe).contains("UP");
        } catch (UncheckedIOException down) {
            return false;
        }
    }

    public JobStatus job(String id) {
        return parseJob(get("/api/jobs/" + id));
    }

    /** Returns how many tasks of a stage are done. */
    public int completed(String id, int stage) {
        List<StageStatus> stages = job(id).stages();
        return stage < stages.size() ? stages.get(stage).completed() : 0;
    }

    public JobStatus awaitEnd(String id) {
        return await("the end of job " + id)
                .until(
                        () -> parseJob(get("/api/jobs/" + id + "?wait=10")),
                        job -> job.state().ended());
    }

    /** Waits for a job to succeed, and returns its result. */
    public String result(String id) {
        JobStatus job = awaitEnd(id);
        assertThat(job.state()).as("%s", job).isEqualTo(JobState.SUCCEEDED);
        return get("/api/jobs/" + id + "/result");
    }

    public void releaseResult(String id) {
        send("DELETE", "/api/jobs/" + id + "/result", HttpRequest.BodyPublishers.noBody());
    }

    public List<AttemptStatus> attempts(String id) {
        JsonNode page = JSON.readTree(get("/api/jobs/" + id + "/attempts?size=" + PAGE_SIZE));
        assertThat(page.get("total").asInt()).isLessThanOrEqualTo(PAGE_SIZE);
        return List.of(JSON.treeToValue(page.get("items"), AttemptStatus[].class));
    }

    /** Returns the attempts at one task, oldest first. */
    public List<AttemptStatus> attempts(String id, int stage, int task) {
        return attempts(id).stream()
                .filter(attempt -> attempt.id().stage() == stage && attempt.id().task() == task)
                .sorted(Comparator.comparingInt(attempt -> attempt.id().version()))
                .toList();
    }

    /** Returns the workers that take tasks. */
    public List<WorkerStatus> workers() {
        return Stream.of(JSON.readValue(get("/api/workers"), WorkerStatus[].class))
                .filter(worker -> worker.problem() == null)
                .toList();
    }

    /** Uploads a file, and returns its digest. */
    public String upload(Path file) throws IOException {
        return JSON.readTree(send(
                        "POST", "/api/uploads", HttpRequest.BodyPublishers.ofFile(file), "application/octet-stream"))
                .get("sha256")
                .asString();
    }

    /** Submits a job, and returns its id. */
    public String submit(Map<String, ?> job) {
        return parseJob(send("POST", "/api/jobs", HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(job))))
                .id();
    }

    private String get(String path) {
        return send("GET", path, HttpRequest.BodyPublishers.noBody());
    }

    private String send(String method, String path, HttpRequest.BodyPublisher body) {
        return send(method, path, body, "application/json");
    }

    private String send(String method, String path, HttpRequest.BodyPublisher body, String type) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, body)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", type)
                .timeout(Duration.ofMinutes(1))
                .build();
        try {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
            if (response.statusCode() >= 300) {
                throw new IOException(method + " " + path + ": " + response.statusCode() + " " + response.body());
            }
            return response.body();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
