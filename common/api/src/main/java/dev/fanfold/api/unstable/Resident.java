package dev.fanfold.api.unstable;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Something that is costly to start, such as a process, and so serves one task of a job after another. It is closed
 * when the job ends, or with a task that fails.
 */
public interface Resident extends Closeable {
    /** Returns whether it can still serve. */
    boolean isFit();

    /** Starts one. */
    @FunctionalInterface
    interface Factory<T extends Resident> {
        /** The directory is empty and private, and is deleted once the resident is closed. */
        T start(Path directory) throws IOException, InterruptedException;
    }
}
