package dev.fanfold.scheduler;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.scheduler.row.JobRow;

/** A job as far as its files are concerned. A retry that starts afresh is a new run, with new directories. */
public record JobRun(String jobId, int run, JobSpec spec) {
    public static JobRun of(JobRow row) {
        return new JobRun(row.id(), row.run(), row.spec());
    }

    /** Returns the name of the run's directories. */
    public String key() {
        return jobId + "-" + run;
    }
}
