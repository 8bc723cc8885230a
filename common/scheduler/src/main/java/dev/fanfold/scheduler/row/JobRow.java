package dev.fanfold.scheduler.row;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job with its stages. It is written when the job or a stage changes state, and not for each task.
 *
 * @param spec never changes, and may be large
 * @param requestKey chosen by the client, so that it may send one submission twice
 * @param run names the job's scratch directories; it grows when a retry has to start afresh
 * @param versionFloor task rows up to this version belong to a discarded plan
 * @param cleanUpAt when the scratch data of an ended job is due to go; null while the job is live, and once it is gone
 */
public record JobRow(
        JobStatus status,
        JobSpec spec,
        @Nullable String requestKey,
        @Nullable PlanSummary plan,
        int run,
        int versionFloor,
        @Nullable Instant cleanUpAt) {
    public String id() {
        return status.id();
    }

    public JobRow withCleanUpAt(@Nullable Instant at) {
        return new JobRow(status, spec, requestKey, plan, run, versionFloor, at);
    }
}
