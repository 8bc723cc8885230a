package dev.fanfold.scheduler.status;

import java.net.URI;

/**
 * One part of a job's result.
 *
 * @param name its path in the output, such as {@code mr-out-0} or {@code country=DE/mr-out-3.parquet}
 * @param location in the output directory or, for a job without one, in scratch storage
 * @param checksum the CRC32C of the stored bytes
 */
public record ResultPart(String name, URI location, long bytes, long records, long checksum) {
    /** Returns the name without its folder. */
    public String fileName() {
        return name.substring(name.lastIndexOf('/') + 1);
    }
}
