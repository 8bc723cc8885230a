package dev.fanfold.storage.served;

import dev.fanfold.storage.Locations;
import dev.fanfold.storage.output.OutputDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The coordinator's own files, which no input opens. */
public final class PrivateFiles {
    private final List<String> closed;
    private final List<String> own;

    /** The closed files by their inodes, since a hard link has another real path. */
    private final Set<Object> closedKeys = new HashSet<>();

    /**
     * @param closed files and directories that are never served, such as tokens and the database
     * @param own directories that are served only to an input that names something inside them, and not to one that
     *     contains them or has a link to them
     */
    public PrivateFiles(List<Path> closed, List<URI> own) {
        this.closed =
                closed.stream().map(path -> OutputDirectory.key(path.toUri())).toList();
        this.own = own.stream().map(OutputDirectory::key).toList();
        closed.forEach(path -> fileKey(path).ifPresent(closedKeys::add));
    }

    boolean cover(URI location, URI inputRoot) {
        String real = OutputDirectory.key(location);
        return closed.stream().anyMatch(real::startsWith)
                || own.stream().anyMatch(directory -> real.startsWith(directory) && !isInside(inputRoot, directory))
                || (Locations.isFile(location)
                        && fileKey(Locations.toPath(location))
                                .filter(closedKeys::contains)
                                .isPresent());
    }

    private static boolean isInside(URI location, String directory) {
        String real = OutputDirectory.key(location);
        return real.startsWith(directory) && !real.equals(directory);
    }

    private static Optional<Object> fileKey(Path file) {
        try {
            return Optional.ofNullable(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException missing) {
            return Optional.empty();
        }
    }
}
