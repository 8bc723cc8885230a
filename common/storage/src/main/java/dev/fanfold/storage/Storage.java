package dev.fanfold.storage;

import java.io.IOException;
import java.net.URI;

/**
 * Write-once objects named by URI. A directory's URI ends with a slash. Implementations are thread-safe, and report a
 * missing object as {@link java.nio.file.NoSuchFileException}.
 */
public interface Storage {
    ObjectReader open(URI object) throws IOException;

    /**
     * Starts an object, and the directories above it.
     *
     * @param durable whether the committed object must survive a power cut
     */
    ObjectWriter create(URI object, boolean durable) throws IOException;

    /** Deletes an object, or a directory with all that is below it. A missing one is no error. */
    void delete(URI objectOrDirectory) throws IOException;
}
