package dev.fanfold.scheduler.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stage at one moment.
 *
 * @param running how many of its attempts are running
 * @param progress from 0 to 1, running attempts included
 * @param outputBytes summed over winning attempts
 * @param largestOutputBytes of one task; against the mean, this shows skew
 */
public record StageStatus(
        int index,
        String name,
        int tasks,
        int running,
        int completed,
        double progress,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        long outputRecords,
        long outputBytes,
        long largestOutputBytes) {}
