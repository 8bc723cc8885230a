package dev.fanfold.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.StandardOutput;
import dev.fanfold.cli.report.Json;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.JobHistory;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** A coordinator's REST API. Every refusal and lasting outage is a {@link CommandException}. Thread-safe. */
public final class CoordinatorClient {
    /** Where an upload was stored. */
    record Upload(URI location) {}

    /**
     * The answer to a submission.
     *
     * @param earlier whether nothing was started, since this earlier job holds the name
     */
    public record Submitted(@JsonUnwrapped JobStatus job, boolean earlier) {}

    private static final TypeReference<JobStatus> JOB = new TypeReference<>() {};
    private static final TypeReference<Upload> UPLOAD = new TypeReference<>() {};
    static final int PAGE_SIZE = 100;

    private static final int ATTEMPTS_PER_PAGE = 1000;
    private static final int COPY_BYTES = 256 << 10;

    private final Endpoint endpoint;
    private final Transport transport;

    /** Makes a client that gives up at the first failure. */
    public CoordinatorClient(Endpoint endpoint) {
        this(endpoint, Duration.ZERO, Duration.ZERO, notice -> {});
    }

    public CoordinatorClient(
            Endpoint endpoint, Duration firstPatience, Duration laterPatience, Consumer<String> notices) {
        this.endpoint = endpoint;
        this.transport = new Transport(endpoint, firstPatience, laterPatience, notices);
    }

    /** Returns a client of the same coordinator that gives up at the first failure. */
    public CoordinatorClient impatient() {
        return new CoordinatorClient(endpoint);
    }

    public URI url() {
        return transport.url();
    }

    public boolean isReady() throws InterruptedException {
        return transport.send(
                "GET", "/actuator/health/readiness", c -> c.getResponseCode() == HttpURLConnection.HTTP_OK);
    }

    /** Stores a file's content on the cluster unless it is there, and returns where. */
    public URI upload(FileChannel content, String sha256) throws IOException, InterruptedException {
        // Asking first also brings out a refusal, which in mid-upload would look like a broken connection.
        String path = "/api/uploads/" + sha256;
        Optional<Upload> stored = transport.send("GET", path + "?bytes=" + content.size(), connection -> {
            boolean absent = connection.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND;
            return absent ? Optional.empty() : Optional.of(read(connection, UPLOAD));
        });
        if (stored.isPresent()) {
            return stored.get().location();
        }
        return transport.send("PUT", path, connection -> {
            connection.setRequestProperty("Content-Type", "application/octet-stream");
            connection.setDoOutput(true);
            connection.setFixedLengthStreamingMode(content.size());
            try (OutputStream out = connection.getOutputStream()) {
                Channels.newInputStream(content.position(0)).transferTo(out);
            }
            return read(connection, UPLOAD).location();
        });
    }

    /** Submits a job once, however often the request has to be sent. */
    public Submitted submit(JobSpec spec) throws InterruptedException {
        String key = UUID.randomUUID().toString();
        byte[] json = Json.line(spec).getBytes(UTF_8);
        return transport.send("POST", "/api/jobs", connection -> {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("Idempotency-Key", key);
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(json);
            }
            return read(connection, new TypeReference<Submitted>() {});
        });
    }

    public JobStatus status(String id) throws InterruptedException {
        return call("GET", job(id), JOB);
    }

    /** Returns a job as soon as it has ended, or as it is after a wait of whole seconds. */
    public JobStatus awaitEnd(String id, Duration wait) throws InterruptedException {
        return call("GET", job(id) + "?wait=" + wait.toSeconds(), JOB);
    }

    public JobStatus cancel(String id) throws InterruptedException {
        return call("POST", job(id) + "/cancel", JOB);
    }

    public JobStatus retry(String id) throws InterruptedException {
        return call("POST", job(id) + "/retry", JOB);
    }

    /** Returns one page of the jobs, newest first. The name may be a part of theirs. */
    public Page<JobStatus> jobs(@Nullable JobState state, @Nullable String name, int page, int size)
            throws InterruptedException {
        String filter = (state == null ? "" : "&state=" + state)
                + (name == null ? "" : "&name=" + URLEncoder.encode(name, UTF_8));
        return call(
                "GET", "/api/jobs?page=" + page + "&size=" + size + filter, new TypeReference<Page<JobStatus>>() {});
    }

    /** Returns the newest job of exactly this name. */
    Optional<JobStatus> newestNamed(String name) throws InterruptedException {
        for (int page = 0; ; page++) {
            List<JobStatus> jobs = jobs(null, name, page, PAGE_SIZE).items();
            Optional<JobStatus> named =
                    jobs.stream().filter(job -> name.equals(job.name())).findFirst();
            if (named.isPresent() || jobs.size() < PAGE_SIZE) {
                return named;
            }
        }
    }

    public List<WorkerStatus> workers() throws InterruptedException {
        return call("GET", "/api/workers", new TypeReference<List<WorkerStatus>>() {});
    }

    public void copyLogs(String id, OutputStream out) throws InterruptedException {
        copy(job(id) + "/logs", out);
    }

    /** Fetches the rest of what is known of a job that has ended. */
    public JobHistory history(JobStatus job) throws InterruptedException {
        String path = job(job.id());
        List<AttemptStatus> attempts = new ArrayList<>();
        for (int page = 0; attempts.size() == page * ATTEMPTS_PER_PAGE; page++) {
            String query = "?page=" + page + "&size=" + ATTEMPTS_PER_PAGE;
            attempts.addAll(call("GET", path + "/attempts" + query, new TypeReference<Page<AttemptStatus>>() {})
                    .items());
        }
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        if (job.failure() != null) {
            copy(path + "/failure-log", log);
        }
        return new JobHistory(
                job, call("GET", path + "/spec", new TypeReference<JobSpec>() {}), attempts, log.toString(UTF_8));
    }

    /** Prints a job's result, or as much of it as its reader stays for. */
    public void printResult(String id, StandardOutput out) throws InterruptedException {
        try {
            result(id).copyFrom(0, out);
        } catch (StandardOutput.ClosedException e) {
            // The job's outcome stands.
        }
    }

    public RemoteResult result(String id) {
        return new RemoteResult(this, job(id));
    }

    /** Lets the coordinator delete a result that went to no directory. */
    public void releaseResult(String id) throws InterruptedException {
        transport.send(
                "DELETE",
                job(id) + "/result",
                connection -> transport.body(connection).readAllBytes());
    }

    /** Copies a body. When the connection breaks, the next one skips what has been written. */
    void copy(String path, OutputStream out) throws InterruptedException {
        AtomicLong written = new AtomicLong();
        byte[] buffer = new byte[COPY_BYTES];
        transport.send("GET", path, connection -> {
            try (InputStream in = transport.body(connection)) {
                in.skipNBytes(written.get());
                for (int length; (length = in.read(buffer)) >= 0; written.addAndGet(length)) {
                    out.write(buffer, 0, length);
                }
            }
            return checkWhole(connection, written.get());
        });
    }

    <T> T call(String method, String path, TypeReference<T> type) throws InterruptedException {
        return transport.send(method, path, connection -> read(connection, type));
    }

    private <T> T read(HttpURLConnection connection, TypeReference<T> type) throws IOException {
        try (InputStream in = transport.body(connection)) {
            byte[] json = in.readAllBytes();
            checkWhole(connection, json.length);
            return Json.read(json, type);
        }
    }

    /** {@link HttpURLConnection} takes a body that is cut short for a whole one. */
    private static long checkWhole(HttpURLConnection connection, long bytes) throws EOFException {
        if (bytes < connection.getContentLengthLong()) {
            throw new EOFException(
                    "The answer broke off after " + bytes + " of " + connection.getContentLengthLong() + " bytes");
        }
        return bytes;
    }

    private static String job(String id) {
        return "/api/jobs/" + URLEncoder.encode(id, UTF_8);
    }
}
