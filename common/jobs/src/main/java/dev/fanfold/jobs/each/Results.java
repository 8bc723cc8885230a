package dev.fanfold.jobs.each;

import dev.fanfold.api.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Gathers what commands have left in {@code {out}}. */
final class Results {
    private Results() {}

    static void move(Path from, Path to, String subject) throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(from)) {
            entries = listing.sorted().toList();
        }
        for (Path entry : entries) {
            Path target = to.resolve(entry.getFileName());
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(target)) {
                move(entry, Files.createDirectories(target), subject);
            } else if (Files.exists(target)) {
                throw new BadInputException(
                        "The command wrote '" + entry.getFileName() + "' to {out} for " + subject
                                + " and for an earlier file. Give each file's results a name of their own, as {out}/{rel} does.");
            } else if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                Files.move(entry, target);
            } else {
                throw new BadInputException("The command left '" + entry.getFileName() + "' in {out} for " + subject
                        + ", which is a link or a special file. Only files can join the output.");
            }
        }
        Files.delete(from);
    }
}
