package dev.fanfold.storage.output;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The paths that do not show by themselves that a job wrote them: of parts in folders, and of the files that tasks
 * add. An output that has any lists them in {@link OutputNames#EXTRA_FILES}, so that a later {@code --overwrite} can tell them from a user's own.
 */
final class ExtraFiles {
    private static final String VERSION_LINE = "fanfold-files 1";

    private ExtraFiles() {}

    /** Refuses a file that would take another's place. */
    static void checkNames(List<StagedPart> parts, List<StagedFile> extras) {
        NavigableSet<String> taken = new TreeSet<>();
        parts.forEach(part -> take(part.name(), taken));
        for (StagedFile extra : extras) {
            String path = extra.name();
            String top = path.substring(0, (path + '/').indexOf('/'));
            if (OutputNames.isReserved(top) || OutputNames.isStaging(top)) {
                throw new RefusedException("A task wrote an output file named " + Locations.display(path)
                        + ", and Fanfold needs that name itself. Choose another.");
            }
            take(path, taken);
        }
    }

    private static void take(String path, NavigableSet<String> taken) {
        if (isAboveOrBelow(path, taken) || !taken.add(path)) {
            throw new RefusedException("Two tasks wrote the output file " + Locations.display(path)
                    + ". Give each file a name of its own, such as its input's.");
        }
    }

    /** Returns whether this path and one of the others need one name, as a file and as a directory. */
    static boolean isAboveOrBelow(String path, NavigableSet<String> others) {
        String below = others.ceiling(path + '/');
        boolean clashes = below != null && below.startsWith(path + '/');
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            clashes |= others.contains(path.substring(0, slash));
        }
        return clashes;
    }

    static NavigableSet<String> among(List<StagedFile> files) {
        NavigableSet<String> paths = new TreeSet<>();
        files.stream()
                .map(StagedFile::name)
                .filter(name -> !OutputNames.isPart(name))
                .forEach(paths::add);
        return paths;
    }

    static void writeList(Storage storage, URI object, NavigableSet<String> paths) throws IOException {
        Lines.write(storage, object, VERSION_LINE, paths);
    }

    /** Returns the paths that an output lists; none if the list is absent or of a later release. */
    static NavigableSet<String> readList(Storage storage, URI directory) throws IOException {
        return new TreeSet<>(Lines.read(storage, Locations.child(directory, OutputNames.EXTRA_FILES), VERSION_LINE));
    }
}
