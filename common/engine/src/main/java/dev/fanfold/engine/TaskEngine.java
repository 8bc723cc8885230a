package dev.fanfold.engine;

import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.TaskResult;
import java.io.IOException;

/** Runs tasks, each on its caller's thread and any number at once. */
public interface TaskEngine {
    /**
     * Runs a task to its end and never throws: every failure is a result. A failed or stopped execution leaves nothing
     * behind but its log.
     */
    TaskResult run(Assignment assignment, TaskControl control);

    /** Lets go of an ended job's classes, and so of their static fields. */
    default void unload(String jobId) throws IOException {}

    /** Returns whether the classes of any other job are still in memory. */
    default boolean holdsCodeBesides(String jobId) {
        return false;
    }
}
