package dev.fanfold.runtime.store;

import dev.fanfold.scheduler.status.AttemptStatus;

/** Which of a job's attempts to list. */
public enum AttemptFilter {
    ALL,
    /** Those that are {@link AttemptStatus#irregular}. */
    IRREGULAR,
    /** Those that have a {@link AttemptStatus#log}. */
    WITH_LOG
}
