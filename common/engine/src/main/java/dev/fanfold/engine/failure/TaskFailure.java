package dev.fanfold.engine.failure;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/** A failure whose kind and message the engine has settled. */
public final class TaskFailure extends RuntimeException {
    private final FailureKind kind;

    public TaskFailure(FailureKind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static TaskFailure badInput(String message) {
        return new TaskFailure(FailureKind.BAD_INPUT, message, null);
    }

    /** Returns the failure for an error of the storage or of the local disk. */
    public static TaskFailure storage(IOException error) {
        String file = error instanceof FileSystemException named ? named.getFile() + ": " : "";
        return new TaskFailure(FailureKind.ENVIRONMENT, file + LocalFiles.reason(error), error);
    }

    public FailureKind kind() {
        return kind;
    }
}
