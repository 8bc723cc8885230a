package dev.fanfold.storage.listing;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses as input an output in an object store whose commit has begun and not ended, and its folders too. */
final class HalfCommitted {
    private final Storage storage;
    private final Set<String> checkedAbove = new HashSet<>();

    HalfCommitted(Storage storage) {
        this.storage = storage;
    }

    /** Takes a directory of the input, and what lies in it. */
    void refuse(URI directory, List<Entry> entries) throws IOException {
        if (Locations.isFile(directory)) {
            return;
        }
        refuseOutput(directory, entries);
        if (OutputNames.isFolder(entries)) {
            String path = Locations.asDirectory(directory).toString();
            int bucketEnd = path.indexOf('/', "s3://".length());
            for (int end = bucketEnd; end < path.length() - 1; end = path.indexOf('/', end + 1)) {
                String above = path.substring(0, end + 1);
                if (checkedAbove.add(above)) {
                    refuseAbove(URI.create(above));
                }
            }
        }
    }

    private void refuseAbove(URI directory) throws IOException {
        try {
            if (storage.stat(Locations.child(directory, OutputNames.EXTRA_FILES))
                    .isPresent()) {
                refuseOutput(directory, storage.list(directory));
            }
        } catch (AccessDeniedException outsideTheRights) {
            // Rights on the input's own prefix are enough to read it.
        }
    }

    private static void refuseOutput(URI directory, List<Entry> entries) {
        if (OutputNames.isHalfCommitted(entries)) {
            throw new RefusedException("The input " + Locations.display(directory) + " is an output whose commit has"
                    + " not ended, so its parts may be of two results. Wait for its _SUCCESS, or run its job again.");
        }
    }
}
