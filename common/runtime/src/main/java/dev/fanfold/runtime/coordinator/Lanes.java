package dev.fanfold.runtime.coordinator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs work off the owning thread: in order within a lane, and lanes side by side. */
final class Lanes {
    private final Map<String, Queue<Runnable>> busy = new HashMap<>();
    private final Executor threads;
    private final CoordinatorListener listener;
    private final Consumer<Error> onError;
    private boolean closed;

    /** Work that may fail. Nobody waits for it, so a failure only goes to the listener. */
    interface Work {
        void run() throws IOException;
    }

    Lanes(Executor threads, CoordinatorListener listener, Consumer<Error> onError) {
        this.onError = onError;
        this.threads = threads;
        this.listener = listener;
    }

    synchronized void run(String lane, String what, Work work) {
        if (closed) {
            return;
        }
        Queue<Runnable> waiting = busy.get(lane);
        if (waiting == null) {
            waiting = new ArrayDeque<>();
            busy.put(lane, waiting);
            threads.execute(() -> drain(lane));
        }
        waiting.add(() -> {
            try {
                work.run();
            } catch (IOException | RuntimeException e) {
                listener.problem(what, e);
            } catch (Error e) {
                onError.accept(e);
            }
        });
    }

    private void drain(String lane) {
        for (Runnable work = next(lane); work != null; work = next(lane)) {
            work.run();
        }
    }

    private synchronized @Nullable Runnable next(String lane) {
        Runnable work = closed ? null : requireNonNull(busy.get(lane)).poll();
        if (work == null) {
            busy.remove(lane);
        }
        return work;
    }

    /** Drops the work that has not begun. */
    synchronized void close() {
        closed = true;
    }
}
