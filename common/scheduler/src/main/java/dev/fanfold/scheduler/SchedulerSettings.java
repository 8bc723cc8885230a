package dev.fanfold.scheduler;

/**
 * The scheduler's times and limits.
 *
 * @param leaseMillis how long an attempt or a worker may be silent
 * @param backoffMillis the pause after a first failure; it doubles with each further one
 * @param keepScratchMillis how long an ended job keeps what a retry or a client may still want
 * @param backups whether a job that does not say gets backup attempts
 */
public record SchedulerSettings(
        long leaseMillis, long backoffMillis, int maxLiveJobs, long keepScratchMillis, boolean backups) {
    private static final int MAX_DOUBLINGS = 6;

    long backoffAfter(int failures) {
        return backoffMillis << Math.min(failures - 1, MAX_DOUBLINGS);
    }
}
