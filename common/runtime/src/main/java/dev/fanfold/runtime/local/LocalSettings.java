package dev.fanfold.runtime.local;

import dev.fanfold.runtime.kept.KeptRuns;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a local run may use.
 *
 * @param threads how many tasks run at once
 * @param memoryBytes the budget for the buffers and tables of all of them together
 * @param scratch where the run makes its own directory
 * @param kept where finished work is kept for later runs, or null if it goes with the run
 * @param maxKeptBytes above which the work of older runs is removed from there
 */
public record LocalSettings(
        int threads,
        long memoryBytes,
        Path scratch,
        @Nullable Path kept,
        long maxKeptBytes) {
    /** Takes the kept work inside a directory that a user names, which may hold other things. */
    public static final String KEPT_FOLDER = "fanfold-kept";

    private static final long DEFAULT_BYTES_PER_THREAD = 256L << 20;

    public LocalSettings {
        if (threads < 1 || memoryBytes < 1) {
            throw new IllegalArgumentException("A run needs at least one thread and some memory.");
        }
    }

    /** Makes those of a run that keeps nothing. */
    public LocalSettings(int threads, long memoryBytes, Path scratch) {
        this(threads, memoryBytes, scratch, null, KeptRuns.MAX_BYTES);
    }

    /** Returns all cores, at most half of the heap, and the system's temporary directory. */
    public static LocalSettings defaults() {
        int cores = Runtime.getRuntime().availableProcessors();
        long memoryBytes = Math.min(Runtime.getRuntime().maxMemory() / 2, cores * DEFAULT_BYTES_PER_THREAD);
        return new LocalSettings(cores, memoryBytes, Path.of(System.getProperty("java.io.tmpdir")));
    }
}
