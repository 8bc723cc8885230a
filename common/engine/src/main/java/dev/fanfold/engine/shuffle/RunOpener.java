package dev.fanfold.engine.shuffle;

import static java.util.Objects.requireNonNull;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.storage.DaemonThreads;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Opens the runs of one merge: {@linkplain RemoteRun remote} ones side by side, and the others in turn. */
final class RunOpener {
    private static final int MAX_AT_ONCE = 32;

    private RunOpener() {}

    /** Returns the runs in order. If one fails, none stays open. */
    static List<Run> openAll(Workspace workspace, List<Supplier<Run>> runs) {
        List<Run> opened = new ArrayList<>();
        try {
            if (runs.size() > 1 && anyRemote(runs)) {
                openSideBySide(workspace, runs, opened);
            } else {
                for (Supplier<Run> run : runs) {
                    opened.add(run.get());
                }
            }
            return opened;
        } catch (RuntimeException | Error e) {
            opened.forEach(Run::close);
            throw e;
        }
    }

    static boolean anyRemote(List<Supplier<Run>> runs) {
        for (Supplier<Run> run : runs) {
            if (run instanceof RemoteRun) {
                return true;
            }
        }
        return false;
    }

    private static void openSideBySide(Workspace workspace, List<Supplier<Run>> runs, List<Run> opened) {
        ExecutorService threads = Executors.newFixedThreadPool(MAX_AT_ONCE, new DaemonThreads("fetch"));
        List<CompletableFuture<Run>> openings = new ArrayList<>();
        try {
            runs.forEach(run -> openings.add(CompletableFuture.supplyAsync(run, threads)));
            for (CompletableFuture<Run> opening : openings) {
                opened.add(opening.get());
                workspace.pulse();
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TaskFailure.storage(new InterruptedIOException("Interrupted while waiting for storage."));
        } finally {
            threads.shutdownNow();
            for (CompletableFuture<Run> abandoned : openings.subList(opened.size(), openings.size())) {
                CompletableFuture<?> unused = abandoned.thenAccept(Run::close);
            }
        }
    }
}
