package dev.fanfold.cli.report;

import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;

/** What a job's end means to a script. */
public final class Outcome {
    private static final String DIFFERENCES = "checksum.differences";

    private Outcome() {}

    public static ExitStatus of(JobStatus job) {
        Failure failure = job.failure();
        if (failure != null && failure.kind() == FailureKind.USAGE) {
            return ExitStatus.USAGE;
        }
        return job.state() == JobState.SUCCEEDED && differences(job) == 0 ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
    }

    /** Returns how many differences a check of checksums found. The job itself succeeds, so that its report is whole. */
    static long differences(JobStatus job) {
        return job.job().equals("checksum") ? job.counters().getOrDefault(DIFFERENCES, 0L) : 0;
    }
}
