package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import java.time.Duration;

/** Hears what the coordinator does, for metrics and logs. Its methods must be quick and thread-safe. */
public interface CoordinatorListener {
    /** A job's row was stored: the job was accepted, or it or one of its stages changed state. */
    default void jobChanged(JobStatus job) {}

    /** An attempt has ended, and that is stored. {@link AttemptState#LOST} is an expired lease. */
    default void attemptEnded(AttemptStatus attempt) {}

    /** A result came from an attempt that is not live, and was ignored. */
    default void staleReport(AttemptId attempt) {}

    default void batchCommitted(int events, Duration took) {}

    /** Something failed that the coordinator will get over, such as a transaction, a publish or a clean-up. */
    default void problem(String what, Throwable cause) {}

    /** The coordinator has stopped for good: it was fenced, or met an {@link Error}. */
    default void halted(Throwable cause) {}
}
