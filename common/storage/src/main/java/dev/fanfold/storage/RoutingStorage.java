package dev.fanfold.storage;

import dev.fanfold.protocol.RefusedException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;

/** Chooses a storage by each URI's scheme. The AWS SDK takes a second to load, so it waits for the first S3 URI. */
final class RoutingStorage implements Storage {
    private static final String PUBLIC_BUCKETS = "FANFOLD_S3_PUBLIC_BUCKETS";

    private final Storage files = new FileStorage();
    private final List<String> publicBuckets = List.of(
            Objects.requireNonNullElse(System.getenv(PUBLIC_BUCKETS), "").split("[,\\s]+", -1));

    /** By whether its requests are signed. */
    private final Map<Boolean, Storage> s3 = new HashMap<>();

    @Override
    public ObjectReader open(URI object) throws IOException {
        return of(object).open(object);
    }

    @Override
    public ObjectReader openWritten(URI object, long size) throws IOException {
        return of(object).openWritten(object, size);
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        return of(object).create(object, durable);
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        of(objectOrDirectory).delete(objectOrDirectory);
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        return of(directory).list(directory);
    }

    @Override
    public Optional<Entry> stat(URI objectOrDirectory) throws IOException {
        return of(objectOrDirectory).stat(objectOrDirectory);
    }

    @Override
    public String storeOf(URI location) throws IOException {
        return of(location).storeOf(location);
    }

    @Override
    public Permit permit(URI object) throws IOException {
        return of(object).permit(object);
    }

    private Storage of(URI location) throws IOException {
        if (Locations.isFile(location)) {
            return files;
        }
        if ("s3".equals(location.getScheme()) && location.getRawAuthority() != null) {
            return s3(!publicBuckets.contains(location.getRawAuthority()));
        }
        throw new RefusedException(location + " is neither a file nor s3://BUCKET/KEY.");
    }

    private synchronized Storage s3(boolean signed) throws IOException {
        Storage connected = s3.get(signed);
        if (connected == null) {
            connected = ServiceLoader.load(ObjectStore.class, ObjectStore.class.getClassLoader())
                    .findFirst()
                    .orElseThrow()
                    .connect(signed);
            s3.put(signed, connected);
        }
        return connected;
    }
}
