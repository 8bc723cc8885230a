package dev.fanfold.storage;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.s3.S3Storage;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses a storage by each URI's scheme. The AWS SDK takes a second to load, so it waits for the first S3 URI. */
final class RoutingStorage implements Storage {
    private final Storage files = new FileStorage();
    private @Nullable Storage s3;

    @Override
    public ObjectReader open(URI object) throws IOException {
        return of(object).open(object);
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
    public void copy(URI from, URI to) throws IOException {
        if (from.getScheme().equals(to.getScheme())) {
            of(from).copy(from, to);
        } else {
            Storage.super.copy(from, to);
        }
    }

    private Storage of(URI location) throws IOException {
        if (Locations.isFile(location)) {
            return files;
        }
        if ("s3".equals(location.getScheme()) && location.getRawAuthority() != null) {
            return s3();
        }
        throw new RefusedException(location + " is neither a file nor s3://BUCKET/KEY.");
    }

    private synchronized Storage s3() throws IOException {
        if (s3 == null) {
            s3 = S3Storage.fromEnvironment();
        }
        return s3;
    }
}
