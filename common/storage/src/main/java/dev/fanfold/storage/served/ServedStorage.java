package dev.fanfold.storage.served;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Traffic;
import dev.fanfold.storage.served.Wire.Fields;
import dev.fanfold.storage.served.Wire.Operation;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The coordinator's storage, as far as its {@link StorageServer} grants it. Names and identities are the coordinator's. */
public final class ServedStorage implements Storage, Closeable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Link link;

    public ServedStorage(CoordinatorAddress address, Traffic traffic) {
        this(address, traffic, TIMEOUT);
    }

    ServedStorage(CoordinatorAddress address, Traffic traffic, Duration timeout) {
        link = new Link(address, traffic, timeout);
    }

    @Override
    public ObjectReader open(URI object) throws IOException {
        return new ServedReader(link, object);
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        return new ServedWriter(link, object, durable);
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        ask(Operation.DELETE, objectOrDirectory);
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        return Wire.readEntries(link.call(Wire.request(Operation.LIST, directory, Fields.NONE), true));
    }

    @Override
    public Optional<Entry> stat(URI objectOrDirectory) throws IOException {
        return Wire.readEntries(ask(Operation.STAT, objectOrDirectory)).stream().findAny();
    }

    /** Returns the {@link Fingerprint} that the coordinator finds. */
    String fingerprint(URI location) throws IOException {
        return ask(Operation.FINGERPRINT, location).readUTF();
    }

    @Override
    public boolean contains(URI directory, URI location) throws IOException {
        return link.call(Wire.request(Operation.CONTAINS, directory, out -> Wire.writeLocation(out, location)))
                .readBoolean();
    }

    @Override
    public boolean link(URI source, URI target, boolean durable) throws IOException {
        return duplicate(Operation.LINK, source, target, durable).readBoolean();
    }

    @Override
    public void copy(URI source, URI target, boolean durable, Runnable onBlock) throws IOException {
        duplicate(Operation.COPY, source, target, durable);
        onBlock.run();
    }

    @Override
    public long crc32c(URI object, Runnable onBlock) throws IOException {
        long sum = link.call(Wire.request(Operation.CRC32C, object, Fields.NONE), true)
                .readLong();
        onBlock.run();
        return sum;
    }

    @Override
    public boolean isRemote(URI location) {
        return true;
    }

    @Override
    public long outages() {
        return link.outages();
    }

    @Override
    public void close() {
        link.closeIdle();
    }

    private DataInputStream ask(Operation operation, URI location) throws IOException {
        return link.call(Wire.request(operation, location, Fields.NONE));
    }

    private DataInputStream duplicate(Operation operation, URI source, URI target, boolean durable) throws IOException {
        Fields arguments = out -> {
            Wire.writeLocation(out, target);
            out.writeBoolean(durable);
        };
        return link.call(Wire.request(operation, source, arguments), true);
    }
}
