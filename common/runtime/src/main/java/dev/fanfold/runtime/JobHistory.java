package dev.fanfold.runtime;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.List;

/**
 * All that a report shows of a job that has ended.
 *
 * @param attempts by stage, task and version
 * @param failureLog the log of the attempt that failed the job, or nothing
 */
public record JobHistory(JobStatus job, JobSpec spec, List<AttemptStatus> attempts, String failureLog) {}
