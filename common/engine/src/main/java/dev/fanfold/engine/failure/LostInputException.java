package dev.fanfold.engine.failure;

import dev.fanfold.protocol.TaskResult;

/** The file of an earlier task's winner is missing or corrupt, so that task must run again. */
public final class LostInputException extends RuntimeException {
    private final TaskResult.LostInput result;

    public LostInputException(TaskResult.LostInput result) {
        super(result.message());
        this.result = result;
    }

    public TaskResult.LostInput result() {
        return result;
    }
}
