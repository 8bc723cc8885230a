package dev.fanfold.runtime.coordinator;

import java.time.Duration;

/**
 * The coordinator's times and limits.
 *
 * @param lease how long an attempt may be silent
 * @param maxLiveJobs how many jobs may be queued or running at once
 * @param keepScratch how long a failed job's finished tasks stay for a retry, and a stream's result for its client
 * @param keepHistory how long an ended job and its logs are remembered
 * @param maxHistoryJobs how many jobs are remembered
 */
public record CoordinatorSettings(
        Duration lease, int maxLiveJobs, Duration keepScratch, Duration keepHistory, int maxHistoryJobs) {
    public static final CoordinatorSettings DEFAULT =
            new CoordinatorSettings(Duration.ofSeconds(10), 1000, Duration.ofHours(24), Duration.ofDays(30), 10_000);
}
