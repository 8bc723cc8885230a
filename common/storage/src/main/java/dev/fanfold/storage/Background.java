package dev.fanfold.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Slow I/O that goes on while its caller works, and whose failure the caller then gets as its own. */
public final class Background {
    private Background() {}

    public static <T> Future<T> start(String threadName, Callable<T> io) {
        FutureTask<T> task = new FutureTask<>(io);
        new DaemonThreads(threadName).newThread(task).start();
        return task;
    }

    /** As {@link #start}, for a result that others may follow up without waiting for it. */
    public static <T> CompletableFuture<T> supply(String threadName, Supplier<T> io) {
        return CompletableFuture.supplyAsync(
                io, work -> new DaemonThreads(threadName).newThread(work).start());
    }

    public static <T> T await(Future<T> io) throws IOException {
        try {
            return io.get();
        } catch (ExecutionException e) {
            Throwable cause =
                    e.getCause() instanceof UncheckedIOException unchecked ? unchecked.getCause() : e.getCause();
            throw cause instanceof IOException failure ? failure : new IOException(cause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for storage.");
        }
    }
}
