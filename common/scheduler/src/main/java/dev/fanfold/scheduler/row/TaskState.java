package dev.fanfold.scheduler.row;

/** Where a task stands. */
public enum TaskState {
    IDLE,
    QUEUED,
    IN_PROGRESS,
    COMPLETED,
    FAILED,
    CANCELLED
}
