package dev.fanfold.cli.report;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDescription.Verdict;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import org.jspecify.annotations.Nullable;

/** What a job's end means to a script. */
public final class Outcome {
    private Outcome() {}

    public static ExitStatus of(JobStatus job) {
        Failure failure = job.failure();
        if (failure != null && failure.kind() == FailureKind.USAGE) {
            return ExitStatus.USAGE;
        }
        return job.state() == JobState.SUCCEEDED && differences(job) == 0 ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
    }

    /** Returns whether a job is a check, whose exit status says what it found. */
    public static boolean isVerdict(JobSpec spec) {
        Verdict verdict = verdictOf(spec.job());
        return verdict != null && spec.params().containsKey(verdict.option().name());
    }

    /** Returns how many differences a check found. */
    static long differences(JobStatus job) {
        Verdict verdict = verdictOf(job.job());
        return verdict == null ? 0 : job.counters().getOrDefault(verdict.counter(), 0L);
    }

    private static @Nullable Verdict verdictOf(String job) {
        JobDescription description = InstalledJobs.find(job);
        return description == null ? null : description.verdict();
    }
}
