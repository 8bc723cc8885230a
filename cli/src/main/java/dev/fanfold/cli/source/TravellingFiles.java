package dev.fanfold.cli.source;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.storage.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Jars and side files. */
public final class TravellingFiles {
    private TravellingFiles() {}

    /** Returns the digest of a file as it was typed, and refuses one that cannot travel with a job. */
    public static String sha256(Shell shell, Path typed) {
        Path file = shell.workingDirectory().resolve(typed);
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw CommandException.usage(typed + " is not a regular file, so it cannot travel with the job.");
        }
        try {
            return Sha256.of(file);
        } catch (IOException e) {
            throw CommandException.unreadable(typed, e);
        }
    }
}
