package dev.fanfold.runtime.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores what running attempts read and have logged so far, beside where their logs will be. Heartbeats name the objects.
 * None is replaced, so a log that has grown gets a new copy in each round.
 *
 * <p>One thread calls {@link #refresh}. It is neither the heartbeat's nor a slot's, which a storage that hangs must not hold up.
 */
final class LiveLogs {
    /** The pause between rounds, and how long an attempt runs before anything is stored for it. */
    static final long PERIOD_MILLIS = 2000;

    /** The coordinator may not have heard of the latest copy yet. */
    private static final int COPIES_KEPT = 2;

    private final Map<Execution, Copies> byExecution = new HashMap<>();
    private final Storage storage;
    private final WorkerListener listener;

    private static final class Copies {
        final Deque<URI> stored = new ArrayDeque<>();
        int begun;
        long logLength;
    }

    LiveLogs(Storage storage, WorkerListener listener) {
        this.storage = storage;
        this.listener = listener;
    }

    /** Brings the objects of the given attempts up to date, and clears away after all others. */
    void refresh(List<Execution> running) {
        for (Execution execution : running) {
            URI log = execution.log;
            try {
                if (log != null) {
                    store(execution, log, byExecution.computeIfAbsent(execution, first -> new Copies()));
                }
            } catch (IOException | RuntimeException e) {
                listener.problem("storing a running task's log", e);
            }
        }
        byExecution.forEach((execution, copies) -> {
            if (!running.contains(execution)) {
                clear(execution, copies);
            }
        });
        byExecution.keySet().retainAll(running);
    }

    private void store(Execution execution, URI log, Copies copies) throws IOException {
        List<String> inputs = execution.control.inputs();
        if (execution.storedInputs == null && !inputs.isEmpty()) {
            URI list = URI.create(log + "." + ++copies.begun);
            storage.writeAll(list, String.join("\n", inputs).getBytes(UTF_8), false);
            execution.storedInputs = list;
        }
        long length = execution.control.log().length();
        if (length > copies.logLength) {
            URI copy = URI.create(log + "." + ++copies.begun);
            execution.control.log().store(storage, copy);
            execution.storedLog = copy;
            copies.logLength = length;
            copies.stored.add(copy);
            if (copies.stored.size() > COPIES_KEPT) {
                discard(copies.stored.remove());
            }
        }
    }

    /** An attempt that was stopped reports no log, so its last copy stands for that. */
    private void clear(Execution execution, Copies copies) {
        discard(execution.storedInputs);
        if (!execution.isStopped()) {
            copies.stored.forEach(this::discard);
        }
    }

    private void discard(@Nullable URI object) {
        try {
            if (object != null) {
                storage.delete(object);
            }
        } catch (IOException | RuntimeException goesWithTheJobsLogs) {
            // A coordinator that serves storage refuses this once the job has ended.
        }
    }
}
