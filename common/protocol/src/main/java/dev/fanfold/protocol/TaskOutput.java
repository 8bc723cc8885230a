package dev.fanfold.protocol;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a successful execution stored.
 *
 * @param location the plan, the shuffle file or the first part
 * @param bytes the size of that object
 * @param checksum equal for two executions that wrote the same bytes; for a part, the CRC32C of the stored object
 * @param records how many records it holds; in the last stage, those of all parts, without their headers
 * @param files a directory whose files join the output beside the parts
 * @param filesChecksum of their names, sizes and bytes; null without files, and in what release 0.1.0 stored
 * @param parts null before the last stage, and in what release 0.1.0 stored
 * @param counters at most {@link Counters#MAX_COUNTERS}
 * @param skipped the place and cause of the first bad records; {@link Counters#BAD_RECORDS} counts them all
 * @param log what the task logged, if anything
 */
public record TaskOutput(
        URI location,
        long bytes,
        long checksum,
        long records,
        @Nullable URI files,
        @Nullable Long filesChecksum,
        @Nullable TaskParts parts,
        Map<String, Long> counters,
        List<String> skipped,
        @Nullable URI log) {
    /** Makes one that has no checksum of files, and stands for one object. */
    public TaskOutput(
            URI location,
            long bytes,
            long checksum,
            long records,
            @Nullable URI files,
            Map<String, Long> counters,
            List<String> skipped,
            @Nullable URI log) {
        this(location, bytes, checksum, records, files, null, null, counters, skipped, log);
    }

    /** Returns this with what the execution counted, skipped and logged. */
    public TaskOutput with(Map<String, Long> counted, List<String> badRecords, @Nullable URI logged) {
        return new TaskOutput(
                location, bytes, checksum, records, files, filesChecksum, parts, counted, badRecords, logged);
    }

    /** Returns the size of all that the task wrote. */
    public long totalBytes() {
        return parts == null ? bytes : parts.bytes();
    }

    /** Returns how many parts a task of the last stage wrote. */
    public int partCount() {
        return parts == null ? 1 : parts.count();
    }
}
