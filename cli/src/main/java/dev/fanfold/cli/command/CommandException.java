package dev.fanfold.cli.command;

import dev.fanfold.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Ends a command with a message for the user: the cause, the place and what to do. */
public final class CommandException extends RuntimeException {
    private final ExitStatus status;

    public CommandException(ExitStatus status, String message) {
        this(status, message, null);
    }

    public CommandException(ExitStatus status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    public static CommandException usage(String message) {
        return new CommandException(ExitStatus.USAGE, message);
    }

    public static CommandException unreadable(Path typed, IOException cause) {
        return new CommandException(
                ExitStatus.USAGE, "Cannot read " + typed + ": " + LocalFiles.reason(cause) + ".", cause);
    }

    /** Returns an exception for an end that has been told already. */
    public static CommandException silent(ExitStatus status) {
        return new CommandException(status, "");
    }

    public ExitStatus status() {
        return status;
    }
}
