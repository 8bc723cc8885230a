package dev.fanfold.storage.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files that tasks add to the output beside the parts. An output that has any lists them in
 * {@link OutputNames#EXTRA_FILES}, so that a later {@code --overwrite} can tell them from a user's own: a line with the
 * format's version, then one percent-encoded path a line.
 */
final class ExtraFiles {
    private static final String VERSION_LINE = "fanfold-files 1";

    private final Storage storage;
    private final NavigableMap<String, URI> sources = new TreeMap<>();

    ExtraFiles(Storage storage, List<TaskOutput> winners) throws IOException {
        this.storage = storage;
        for (TaskOutput winner : winners) {
            URI directory = winner.files();
            if (directory != null) {
                for (Entry file : storage.listTree(directory)) {
                    add(file.name(), Locations.child(directory, file.name()));
                }
            }
        }
    }

    /** Adds a file by its path in the output, and refuses one that would take another's place. */
    void add(String path, URI source) {
        String top = path.substring(0, (path + '/').indexOf('/'));
        if (OutputNames.isReserved(top) || OutputNames.isStaging(top)) {
            throw new RefusedException("A task wrote an output file named " + Locations.display(path)
                    + ", and Fanfold needs that name itself. Choose another.");
        }
        String below = sources.ceilingKey(path + '/');
        boolean taken = sources.containsKey(path) || (below != null && below.startsWith(path + '/'));
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            taken |= sources.containsKey(path.substring(0, slash));
        }
        if (taken) {
            throw new RefusedException("Two tasks wrote the output file " + Locations.display(path)
                    + ". Give each file a name of its own, such as its input's.");
        }
        sources.put(path, source);
    }

    /** Returns where each file is now, by its path in the output. */
    Map<String, URI> sources() {
        return sources;
    }

    /** Writes the list into a directory, unless it is empty. */
    void writeList(URI directory) throws IOException {
        if (!sources.isEmpty()) {
            String list = VERSION_LINE + '\n' + String.join("\n", sources.keySet()) + '\n';
            storage.writeAll(Locations.child(directory, OutputNames.EXTRA_FILES), list.getBytes(US_ASCII), true);
        }
    }

    /** Returns the paths that an output lists; none if the list is absent or of a later release. */
    static Set<String> readList(Storage storage, URI directory) throws IOException {
        try {
            byte[] list = storage.readAll(Locations.child(directory, OutputNames.EXTRA_FILES));
            List<String> lines = new String(list, US_ASCII).lines().toList();
            return lines.indexOf(VERSION_LINE) == 0 ? new HashSet<>(lines.subList(1, lines.size())) : Set.of();
        } catch (NoSuchFileException none) {
            return Set.of();
        }
    }
}
