package dev.fanfold.jobs.command;

import dev.fanfold.api.Plan;
import dev.fanfold.api.UsageException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a job's side files where its commands start. */
final class SideFiles {
    private static final String LEFTOVERS =
            "Note: files that commands left in their working directory, which is deleted (write to {out} or an absolute path)";

    private SideFiles() {}

    /**
     * Copies the files, since a link would let a command change the original, and would make Python look for a script's
     * modules beside that.
     *
     * @param archives the names of those files that become a directory of their entries
     */
    static void install(Map<String, Path> files, List<String> archives, Path directory) throws IOException {
        for (Map.Entry<String, Path> file : files.entrySet()) {
            String name = file.getKey();
            Path target = directory.resolve(name);
            if (!directory.equals(target.getParent())) {
                throw new UsageException("A side file cannot be named '" + name + "'.");
            }
            if (archives.contains(name)) {
                new Archive(name, target).unpack(file.getValue());
            } else {
                makeExecutable(Files.copy(file.getValue(), target));
            }
        }
        Shells.awaitStarts();
    }

    /** Tells the user of what else has come to lie among them, except for the names that are already {@code noted}. */
    static void noteOthers(Path directory, Plan plan, Set<String> noted) throws IOException {
        if (Files.isDirectory(directory)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
                for (Path entry : entries) {
                    String name = entry.getFileName().toString();
                    if (!plan.sideFiles().containsKey(name) && !name.equals("__pycache__") && noted.add(name)) {
                        plan.counter(LEFTOVERS).increment();
                        plan.task().log("deleted from the working directory: " + name);
                    }
                }
            }
        }
    }

    static void makeExecutable(Path file) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
