package dev.fanfold.scheduler.status;

/** Where a job stands. */
public enum JobState {
    /** Accepted; no task has started. */
    QUEUED,
    RUNNING,
    /** Every task is done and the output is being put in place. The job can no longer be cancelled. */
    COMMITTING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    public boolean ended() {
        return switch (this) {
            case QUEUED, RUNNING, COMMITTING -> false;
            case SUCCEEDED, FAILED, CANCELLED -> true;
        };
    }
}
