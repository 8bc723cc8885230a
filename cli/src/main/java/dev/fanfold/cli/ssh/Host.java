package dev.fanfold.cli.ssh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a worker on one machine, by connecting again whenever its session ends. Thread-safe. */
final class Host {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 15_000;

    /** After a session that lasted so long, the next one is tried at once. */
    private static final long HEALTHY_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** The log starts again at this size. */
    private static final long MAX_LOG_BYTES = 10 << 20;

    private final HostList.Entry entry;
    private final Consumer<String> notices;
    private HostWork work;
    private @Nullable Session session;
    private @Nullable String failure;
    private boolean stopped;

    /** Opens a session. */
    @FunctionalInterface
    interface Connector {
        Session connect() throws IOException;
    }

    Host(HostList.Entry entry, Consumer<String> notices) {
        this.entry = entry;
        this.notices = notices;
        work = HostWork.none(entry.isThisMachine() ? "this machine" : entry.destination());
    }

    HostList.Entry entry() {
        return entry;
    }

    /** Runs until the host is stopped or hopeless. */
    void serve(Connector connector, Path log) {
        try {
            long pauseMillis = FIRST_PAUSE_MILLIS;
            for (Session next; (next = connect(connector)) != null; ) {
                long began = System.nanoTime();
                Session.End end = next.run(line -> append(log, line));
                pauseMillis = System.nanoTime() - began > HEALTHY_NANOS
                        ? FIRST_PAUSE_MILLIS
                        : Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
                fail(end);
                if (end.hopeless()) {
                    return;
                }
                Thread.sleep(pauseMillis);
            }
        } catch (IOException | UncheckedIOException | InterruptedException e) {
            fail(new Session.End(e.toString(), true));
        }
    }

    /** Returns why its last session ended, if one has. */
    synchronized @Nullable String failure() {
        return failure;
    }

    synchronized HostWork work() {
        return session == null ? work : session.addTo(work);
    }

    /** Hangs up, and returns the session that is ending. */
    synchronized @Nullable Session stop() {
        stopped = true;
        if (session != null) {
            session.hangUp();
        }
        return session;
    }

    private synchronized @Nullable Session connect(Connector connector) throws IOException {
        session = stopped ? null : connector.connect();
        return session;
    }

    /** A host that stays away for one reason is told of once. */
    private synchronized void fail(Session.End end) {
        work = work();
        if (session != null) {
            session.hangUp();
        }
        session = null;
        if (!stopped && !end.cause().equals(failure)) {
            notices.accept("Going on without " + work.host() + (end.hopeless() ? ": " : " for now: ")
                    + end.cause().strip());
        }
        failure = end.cause();
    }

    private static void append(Path log, String line) {
        try {
            Files.writeString(
                    log,
                    line + "\n",
                    StandardOpenOption.CREATE,
                    log.toFile().length() < MAX_LOG_BYTES
                            ? StandardOpenOption.APPEND
                            : StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            // A log is not worth the host.
        }
    }
}
