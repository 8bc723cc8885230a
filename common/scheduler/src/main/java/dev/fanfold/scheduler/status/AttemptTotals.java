package dev.fanfold.scheduler.status;

/**
 * What became of a job's attempts. Without faults, {@code dispatched} is the number of tasks and the rest are 0.
 *
 * @param failed in user code, by a timeout or in their environment
 * @param lost with their worker
 * @param recomputed tasks that ran again because their output was lost
 * @param staleReports results that came from an attempt that was no longer live, while the job ran
 */
public record AttemptTotals(
        long dispatched, long failed, long lost, long backups, long recomputed, long staleReports) {}
