package dev.fanfold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanfold.cli.report.Json;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A server on loopback that answers from a script, for the faults that a real coordinator cannot have on cue. */
final class FakeCoordinator implements AutoCloseable {
    record Request(String route, String query, String authorization, String key, String body) {}

    interface Answer {
        void send(HttpExchange exchange) throws IOException;
    }

    static final Answer HANG_UP = exchange -> {};

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, Answer> routes = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    FakeCoordinator() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Gives the answers in turn to requests such as {@code GET /api/workers}, and the last one from then on. */
    void on(String route, Answer... answers) {
        AtomicInteger next = new AtomicInteger();
        routes.put(route, exchange -> answers[Math.min(next.getAndIncrement(), answers.length - 1)].send(exchange));
    }

    List<Request> requests(String routePrefix) {
        return requests.stream()
                .filter(request -> request.route().startsWith(routePrefix))
                .toList();
    }

    static Answer json(Object value) {
        return body(200, "application/json", Json.line(value));
    }

    static Answer problem(int status, String detail) {
        return body(status, "application/problem+json", Json.line(Map.of("status", status, "detail", detail)));
    }

    static Answer text(String text) {
        return body(200, "text/plain", text);
    }

    /** Promises a whole text, and breaks off after some of it. */
    static Answer cutShort(String text, int bytes) {
        return exchange -> {
            exchange.sendResponseHeaders(200, text.length());
            exchange.getResponseBody().write(text.getBytes(UTF_8), 0, bytes);
            exchange.getResponseBody().flush();
            throw new IOException("cut short");
        };
    }

    static Answer body(int status, String type, String text) {
        return exchange -> {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, text.getBytes(UTF_8).length);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        };
    }

    static Answer job(JobState state) {
        return json(status("j1", null, state));
    }

    static JobStatus status(String id, String name, JobState state) {
        Instant start = Instant.parse("2020-01-01T00:00:00Z");
        Instant end = state.ended() ? start.plusSeconds(75) : null;
        List<StageStatus> stages = List.of(new StageStatus(0, "plan", 1, 0, 0, 0, start, end, 2, 8, 8));
        Failure failure = state == JobState.FAILED
                ? new Failure(FailureKind.USER_CODE, "It threw.", "Boom\n\tat Theirs.map", null, null)
                : null;
        AttemptTotals attempts = new AttemptTotals(1, 0, 0, 0, 0, 0);
        return new JobStatus(
                id, "sort", null, name, state, 0, null, start, start, end, 0.5, stages, 1, 8, Map.of(), attempts,
                List.of(), List.of(), 1, failure);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String route =
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
            requests.add(new Request(
                    route,
                    exchange.getRequestURI().getQuery(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            routes.getOrDefault(route, problem(404, "No " + route + ".")).send(exchange);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
