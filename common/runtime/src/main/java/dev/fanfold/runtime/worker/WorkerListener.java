package dev.fanfold.runtime.worker;

import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import java.time.Duration;

/** Hears what a worker does, for metrics and logs. Its methods must be quick and thread-safe. */
public interface WorkerListener {
    /** Called on the task's thread, before the engine. */
    default void started(AttemptId attempt) {}

    /** Called on the task's thread, after the engine. */
    default void finished(AttemptId attempt, TaskResult result, Duration took) {}

    /** Something failed that the worker will get over, such as sending a report. */
    default void problem(String what, Throwable cause) {}
}
