package dev.fanfold.storage.served;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A {@link StorageServer} on loopback, whose grants and faults a test chooses. */
final class TestCoordinator implements AutoCloseable {
    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final List<Grant> grants = new CopyOnWriteArrayList<>();
    final AtomicInteger requests = new AtomicInteger();
    final Set<InetSocketAddress> connections = ConcurrentHashMap.newKeySet();
    final Traffic traffic = new Traffic();
    final ServedStorage client;

    /** The connection breaks once an answer has had this many bytes. */
    volatile long longestAnswer = Long.MAX_VALUE;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final StorageServer server;

    TestCoordinator() throws IOException {
        this(Storages.standard());
    }

    TestCoordinator(Storage storage) throws IOException {
        server = new StorageServer(storage, new Guard(() -> List.copyOf(grants)));
        http.createContext(StorageServer.PATH, this::answer);
        http.setExecutor(threads);
        http.start();
        client = new ServedStorage(address(http.getAddress().getPort()), traffic);
    }

    static CoordinatorAddress address(int port) {
        return new CoordinatorAddress(List.of(URI.create("http://127.0.0.1:" + port)), "token", null);
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        connections.add(exchange.getRemoteAddress());
        StorageServer.Reply reply = server.answer(exchange.getRequestBody());
        try (InputStream body = reply.body()) {
            exchange.sendResponseHeaders(reply.status(), reply.length() == 0 ? -1 : reply.length());
            if (reply.length() > longestAnswer) {
                exchange.getResponseBody().write(body.readNBytes((int) longestAnswer));
                exchange.getResponseBody().flush();
                throw new IOException("The link breaks.");
            }
            body.transferTo(exchange.getResponseBody());
        }
        exchange.close();
    }

    /** Breaks every connection, and waits until their requests have been given up. */
    void stop() {
        http.stop(0);
        threads.shutdown();
        assertThatCode(() -> assertThat(threads.awaitTermination(1, TimeUnit.MINUTES))
                        .isTrue())
                .doesNotThrowAnyException();
    }

    @Override
    public void close() {
        client.close();
        stop();
    }
}
