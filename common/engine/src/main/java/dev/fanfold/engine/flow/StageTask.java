package dev.fanfold.engine.flow;

import dev.fanfold.api.Task;

/** A task, with what only the built-in jobs may ask of it. */
public interface StageTask extends Task {
    /** Returns how many tasks its own stage has. */
    int stageTasks();
}
