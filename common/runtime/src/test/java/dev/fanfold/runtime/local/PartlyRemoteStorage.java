package dev.fanfold.runtime.local;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reaches a bucket, and keeps some of a local run's files there, under their paths. */
record PartlyRemoteStorage(Storage files, Storage bucket, Predicate<URI> remote) implements Storage {
    @Override
    public boolean isRemote(URI location) {
        return !Locations.isFile(location) || remote.test(location);
    }

    @Override
    public ObjectReader open(URI object) throws IOException {
        return of(object).open(moved(object));
    }

    @Override
    public ObjectReader openWritten(URI object, long size) throws IOException {
        return of(object).openWritten(moved(object), size);
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        // Keeping work would add requests of its own, and more of them on a slow machine.
        if (object.getPath().contains("/kept/")) {
            throw new IOException("Nothing is kept.");
        }
        return of(object).create(moved(object), durable);
    }

    @Override
    public void delete(URI location) throws IOException {
        of(location).delete(moved(location));
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        return of(directory).list(moved(directory));
    }

    @Override
    public Optional<Entry> stat(URI location) throws IOException {
        return of(location).stat(moved(location));
    }

    private Storage of(URI location) {
        return isRemote(location) ? bucket : files;
    }

    private URI moved(URI location) {
        return Locations.isFile(location) && isRemote(location)
                ? URI.create("s3://bucket" + location.getRawPath())
                : location;
    }
}
