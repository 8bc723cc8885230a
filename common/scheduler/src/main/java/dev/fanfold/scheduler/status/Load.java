package dev.fanfold.scheduler.status;

/**
 * How busy the cluster is.
 *
 * @param slots of the workers that take tasks
 * @param queued attempts that were published and have not started
 * @param waiting tasks of live jobs, in any planned stage, that have not finished and are not running
 */
public record Load(int liveJobs, int workers, int slots, int queued, int running, int waiting) {}
