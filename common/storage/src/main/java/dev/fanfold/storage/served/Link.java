package dev.fanfold.storage.served;

import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Traffic;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The pool of connections to the coordinator. It sends a request again if its connection breaks. */
final class Link {
    private static final int MAX_IDLE = 32;
    private static final int TRIES_PER_URL = 3;
    private static final long PAUSE_MILLIS = 100;

    /** Well under the minute after which the coordinator closes an idle connection. */
    private static final Duration LONGEST_REST = Duration.ofSeconds(20);

    /** An answer may wait this many timeouts for the coordinator to sync, copy or sum a whole object. */
    private static final int SLOW_FACTOR = 10;

    private final CoordinatorAddress address;
    private final Traffic traffic;
    private final Duration timeout;
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final AtomicLong outages = new AtomicLong();
    private volatile URI url;

    /** A step that uses a connection, and whose every failure is one of that connection. */
    @FunctionalInterface
    interface Step<T> {
        T over(Connection connection) throws IOException;
    }

    /** An answer's whole body. */
    record Answer(boolean succeeded, DataInputStream body) {
        DataInputStream orThrow() throws IOException {

            if (!succeeded) {
                throw Wire.readFailure(body);
            }
            return body;
        }
    }

    Link(CoordinatorAddress address, Traffic traffic, Duration timeout) {
        this.address = address;
        this.traffic = traffic;
        this.timeout = timeout;
        this.url = address.urls().get(0);
    }

    long outages() {
        return outages.get();
    }

    DataInputStream call(byte[] request) throws IOException {
        return call(request, false);
    }

    /** Sends a request that is safe to repeat, and returns its answer. */
    DataInputStream call(byte[] request, boolean slow) throws IOException {
        return start(request, connection -> end(connection, slow)).orThrow();
    }

    /** Sends the start of a request and takes the next step, both again if they fail. The step keeps the connection. */
    <T> T start(byte[] request, Step<T> next) throws IOException {
        for (int tries = 1; ; tries++) {
            URI tried = url;
            Connection connection = null;
            try {
                connection = take(tried);
                connection.setTimeout(timeout);
                connection.begin();
                connection.send(request, request.length);
                return next.over(connection);
            } catch (IOException e) {
                if (connection != null) {
                    connection.close();
                }
                List<URI> urls = address.urls();
                if (Thread.currentThread().isInterrupted()) {
                    throw lost(e);
                }
                closeIdle();
                url = urls.get((urls.indexOf(tried) + 1) % urls.size());
                if (tries == TRIES_PER_URL * urls.size() || e instanceof SocketTimeoutException) {
                    throw lost(e, tried);
                }
                pause(tries - 1);
            }
        }
    }

    /** Ends a request, reads all of its answer, and gives the connection back. */
    Answer end(Connection connection, boolean slow) throws IOException {
        connection.setTimeout(slow ? timeout.multipliedBy(SLOW_FACTOR) : timeout);
        return rest(connection, connection.finish());
    }

    /** Reads the rest of an answer, and gives the connection back. */
    Answer rest(Connection connection, boolean succeeded) throws IOException {
        byte[] body = connection.read(connection.bodyLeft());
        give(connection);
        return new Answer(succeeded, new DataInputStream(new ByteArrayInputStream(body)));
    }

    /** Returns what to throw for a connection's failure that is not mended. It is never of a kind that blames a file. */
    IOException lost(IOException cause) {
        return lost(cause, url);
    }

    private IOException lost(IOException cause, URI tried) {
        if (Thread.currentThread().isInterrupted()) {
            return new InterruptedIOException("Interrupted while waiting for the coordinator's storage.");
        }
        outages.incrementAndGet();
        return new IOException(
                "The coordinator at " + tried + " does not serve its storage: " + LocalFiles.reason(cause), cause);
    }

    private Connection take(URI from) throws IOException {
        for (Connection rested = poll(); rested != null; rested = poll()) {
            if (rested.isFresh(LONGEST_REST)) {
                return rested;
            }
            rested.close();
        }
        return new Connection(from, address, traffic, timeout);
    }

    private synchronized @Nullable Connection poll() {
        return idle.pollFirst();
    }

    synchronized void give(Connection connection) {
        if (!connection.rest()) {
            connection.close();
            return;
        }
        idle.addFirst(connection);
        if (idle.size() > MAX_IDLE) {
            idle.removeLast().close();
        }
    }

    synchronized void closeIdle() {
        idle.forEach(Connection::close);
        idle.clear();
    }

    private void pause(int steps) throws IOException {
        try {
            Thread.sleep(steps * PAUSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lost(new InterruptedIOException());
        }
    }
}
