package dev.fanfold.runtime.local;

import java.nio.file.Path;

/**
 * What a local run may use.
 *
 * @param threads how many tasks run at once
 * @param memoryBytes the budget for the buffers and tables of all of them together
 * @param scratch where the run makes its own directory
 */
public record LocalSettings(int threads, long memoryBytes, Path scratch) {
    private static final long DEFAULT_BYTES_PER_THREAD = 256L << 20;

    public LocalSettings {
        if (threads < 1 || memoryBytes < 1) {
            throw new IllegalArgumentException("A run needs at least one thread and some memory.");
        }
    }

    /** Returns all cores, at most half of the heap, and the system's temporary directory. */
    public static LocalSettings defaults() {
        int cores = Runtime.getRuntime().availableProcessors();
        long memoryBytes = Math.min(Runtime.getRuntime().maxMemory() / 2, cores * DEFAULT_BYTES_PER_THREAD);
        return new LocalSettings(cores, memoryBytes, Path.of(System.getProperty("java.io.tmpdir")));
    }
}
