package dev.fanfold.storage.served;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.TreeMap;

/** A text that two machines find for one location only if they see the very same thing there. */
final class Fingerprint {
    private Fingerprint() {}

    /** A file's device is left out, since each machine numbers an NFS mount in its own way. */
    static String of(Storage storage, URI location) throws IOException {
        if (Locations.isFile(location)) {
            return new TreeMap<>(
                            Files.readAttributes(Locations.toPath(location), "unix:ino,size,lastModifiedTime,ctime"))
                    .toString();
        }
        Entry object = storage.stat(location)
                .filter(entry -> !entry.isDirectory())
                .orElseThrow(() -> new NoSuchFileException(location.toString()));
        return storage.storeOf(location) + " " + object.identity() + " " + object.modifiedMillis();
    }
}
