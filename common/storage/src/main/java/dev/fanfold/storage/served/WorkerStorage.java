package dev.fanfold.storage.served;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The storage of a worker whose coordinator serves its own. All goes through the coordinator but the worker's scratch
 * directory and what the two are known to {@linkplain Sharing share}. Input is always listed there, so that a plan has
 * the coordinator's files and identities.
 */
public final class WorkerStorage implements Storage {
    /** Without one of these the AWS SDK would go on to ask a metadata service, which may never answer. */
    private static final List<String> S3_KEYS = List.of(
            "AWS_ACCESS_KEY_ID",
            "AWS_PROFILE",
            "AWS_WEB_IDENTITY_TOKEN_FILE",
            "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
            "AWS_CONTAINER_CREDENTIALS_FULL_URI");

    private final Storage own = Storages.standard();
    private final ServedStorage served;
    private final Path scratch;
    private final Sharing sharing;
    private final boolean direct;

    /** {@code direct} is whether what is shared may be used without the coordinator. */
    public WorkerStorage(ServedStorage served, Path scratch, boolean direct) {
        this.served = served;
        this.scratch = scratch.toAbsolutePath();
        this.direct = direct;
        this.sharing = new Sharing(own, served, S3_KEYS.stream().anyMatch(name -> System.getenv(name) != null));
    }

    /** Takes the place of the cluster's scratch space, and of the marker in it. */
    public void learn(URI root, URI marker) {
        sharing.learn(root, marker);
    }

    /** Returns the way through the coordinator, which must work whatever is shared. */
    public Storage served() {
        return served;
    }

    @Override
    public ObjectReader open(URI object) throws IOException {
        return forReading(object).open(object);
    }

    @Override
    public ObjectReader openWritten(URI object, long size) throws IOException {
        return forReading(object).openWritten(object, size);
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        return forWriting(object).create(object, durable);
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        forWriting(objectOrDirectory).delete(objectOrDirectory);
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        return (isScratch(directory) ? own : served).list(directory);
    }

    @Override
    public Optional<Entry> stat(URI location) throws IOException {
        if (!isScratch(location)) {
            return served.stat(location);
        }
        Optional<Entry> found = own.stat(location);
        if (found.isEmpty() || !found.get().isDirectory()) {
            return found;
        }
        // The planner passes over the directory that has this identity, which on the coordinator may be any other.
        try {
            if (sharing.isSame(location)) {
                return served.stat(location);
            }
        } catch (FileSystemException noPartOfAnInput) {
            // Then no listing has it.
        }
        return found.map(entry -> new Entry(
                entry.name(), entry.kind(), entry.size(), "worker " + entry.identity(), entry.modifiedMillis()));
    }

    @Override
    public boolean contains(URI directory, URI location) throws IOException {
        return served.contains(directory, location);
    }

    @Override
    public boolean link(URI source, URI target, boolean durable) throws IOException {
        if (!isScratch(source) && !isScratch(target)) {
            return served.link(source, target, durable);
        }
        return forReading(source) == own && forWriting(target) == own && own.link(source, target, durable);
    }

    @Override
    public void copy(URI source, URI target, boolean durable, Runnable onBlock) throws IOException {
        if (!isScratch(source) && forWriting(target) == served) {
            served.copy(source, target, durable, onBlock);
        } else {
            Storage.super.copy(source, target, durable, onBlock);
        }
    }

    @Override
    public long crc32c(URI object, Runnable onBlock) throws IOException {
        return forReading(object).crc32c(object, onBlock);
    }

    @Override
    public boolean isRemote(URI location) {
        return forReading(location).isRemote(location);
    }

    @Override
    public long outages() {
        return served.outages();
    }

    private Storage forReading(URI location) {
        return isScratch(location) || (direct && sharing.canRead(location)) ? own : served;
    }

    private Storage forWriting(URI location) {
        return isScratch(location) || (direct && sharing.canWrite(location)) ? own : served;
    }

    private boolean isScratch(URI location) {
        return Locations.isFile(location) && Locations.toPath(location).startsWith(scratch);
    }
}
