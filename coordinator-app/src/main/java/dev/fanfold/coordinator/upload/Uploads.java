package dev.fanfold.coordinator.upload;

import dev.fanfold.coordinator.CoordinatorProperties;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Sha256;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** The uploads in shared storage. A client never chooses a name there: each object is called by its digest. */
@Component
public class Uploads {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int LOCKS = 64;

    private final Storage storage;
    private final URI directory;
    private final Path spool;
    private final DataSize limit;
    private final Object[] locks = Stream.generate(Object::new).limit(LOCKS).toArray();

    /** What the last sweep found unused, less what has been asked for since. */
    private final Set<String> unused = ConcurrentHashMap.newKeySet();

    public Uploads(Storage storage, CoordinatorProperties properties) {
        this.storage = storage;
        directory = Locations.child(properties.storageRoot(), "uploads/");
        spool = properties.directory();
        limit = properties.limits().uploadSize();
    }

    /** Returns the digest that an {@link Upload#location} ends with. */
    public static String digestIn(URI location) {
        String text = location.toString();
        return text.substring(text.lastIndexOf('/') + 1);
    }

    /** Finds an upload, and keeps it for at least one more sweep. */
    public Optional<Upload> find(String sha256) throws IOException {
        String digest = checked(sha256);
        URI location = Locations.child(directory, digest);
        synchronized (lockOf(digest)) {
            unused.remove(digest);
            return storage.stat(location).map(entry -> new Upload(digest, entry.size(), location));
        }
    }

    /** Copies an upload to a local file. */
    public void download(String sha256, Path file) throws IOException {
        storage.download(Locations.child(directory, checked(sha256)), file);
    }

    /** Refuses a length that a client announces, before any of the content is read. */
    public void checkSize(long bytes) {
        if (bytes > limit.toBytes()) {
            throw new TooLargeException("The upload", limit, "fanfold.limits.upload-size");
        }
    }

    /** Stores content, provided that it has this digest. */
    public Upload put(String sha256, InputStream content) throws IOException {
        String digest = checked(sha256);
        URI location = Locations.child(directory, digest);
        try (ObjectWriter writer = storage.create(location, true)) {
            String actual = copy(content, writer);
            if (!actual.equals(digest)) {
                throw new RefusedException(
                        "The upload's SHA-256 is " + actual + ", not " + digest + ". Nothing was stored.");
            }
            synchronized (lockOf(digest)) {
                // Even an equal copy would count as replaced input for a job that is reading the first.
                if (find(digest).isEmpty()) {
                    writer.commit();
                }
                return find(digest).orElseThrow();
            }
        }
    }

    /** Stores content whose digest is not known yet, by way of a local file. */
    public Upload put(InputStream content) throws IOException {
        Path file = Files.createTempFile(Files.createDirectories(spool), "upload", ".tmp");
        // The name goes as soon as the file is open, so even a killed process leaves nothing.
        try (FileChannel copy = FileChannel.open(
                file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            String digest = copy(content, Channels.newOutputStream(copy));
            return put(digest, Channels.newInputStream(copy.position(0)));
        }
    }

    /** Deletes what was not in use at the previous call either, and that nobody has asked for in between. */
    void sweep(Set<String> digestsInUse) throws IOException {
        Set<String> candidates = new HashSet<>();
        for (Entry entry : storage.list(directory)) {
            if (!digestsInUse.contains(entry.name())) {
                synchronized (lockOf(entry.name())) {
                    if (unused.contains(entry.name())) {
                        storage.delete(Locations.child(directory, entry.name()));
                    } else {
                        candidates.add(entry.name());
                    }
                }
            }
        }
        unused.clear();
        unused.addAll(candidates);
    }

    private String copy(InputStream from, OutputStream to) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        byte[] buffer = new byte[BUFFER_BYTES];
        long total = 0;
        for (int count; (count = from.readNBytes(buffer, 0, buffer.length)) > 0; ) {
            total += count;
            checkSize(total);
            digest.update(buffer, 0, count);
            to.write(buffer, 0, count);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private Object lockOf(String digest) {
        return locks[Math.floorMod(digest.hashCode(), LOCKS)];
    }

    private static String checked(String sha256) {
        if (!sha256.matches("\\p{XDigit}{64}")) {
            throw new RefusedException("An upload is named by its SHA-256 digest: 64 hexadecimal digits.");
        }
        return sha256.toLowerCase(Locale.ROOT);
    }
}
