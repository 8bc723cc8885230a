package dev.fanfold.storage.output;

import java.net.URI;

/**
 * A part as its task stored it.
 *
 * @param name its percent-encoded path in the output
 * @param source where it waits for the commit
 * @param checksum the CRC32C of the stored bytes
 */
public record StagedPart(String name, URI source, long bytes, long records, long checksum) {
    StagedFile file() {
        return new StagedFile(name, source, bytes);
    }
}
