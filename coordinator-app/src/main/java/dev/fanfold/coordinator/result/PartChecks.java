package dev.fanfold.coordinator.result;

import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * Tells whether a file is still what its job wrote. Nothing in an output names its job, so only the bytes can tell,
 * and they are read once for each state of the file.
 */
final class PartChecks {
    private record State(ResultPart part, String identity) {}

    private final Recent<State, Boolean> intact = new Recent<>();
    private final Storage storage;

    PartChecks(Storage storage) {
        this.storage = storage;
    }

    /** Opens a file, or throws a {@link RequestException} that says that it is gone or has changed. */
    PartSource open(ResultPart part) throws IOException {
        ObjectReader reader = openStored(part);
        try {
            requireSame(part, reader, true);
            return new PartSource(part, reader);
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    /** Throws as {@link #open} does. Unless it is {@code thorough}, it compares only the size. */
    void check(ResultPart part, boolean thorough) throws IOException {
        try (ObjectReader reader = openStored(part)) {
            requireSame(part, reader, thorough);
        }
    }

    private ObjectReader openStored(ResultPart part) throws IOException {
        try {
            return storage.open(part.location());
        } catch (NoSuchFileException gone) {
            throw new RequestException(
                    RequestException.Reason.NOT_FOUND,
                    Locations.display(part.location()) + " has been deleted or moved since the job wrote it.");
        }
    }

    private void requireSame(ResultPart part, ObjectReader reader, boolean thorough) throws IOException {
        if (reader.size() != part.bytes() || (thorough && !hasChecksum(part, reader))) {
            throw new RequestException(
                    RequestException.Reason.CONFLICT,
                    Locations.display(part.location())
                            + " has changed since the job wrote it. A later job may have replaced the output.");
        }
    }

    private boolean hasChecksum(ResultPart part, ObjectReader reader) throws IOException {
        Recent.Work<Boolean> compare = () -> {
            try (CheckedInputStream in = new CheckedInputStream(reader.read(0, reader.size()), new CRC32C())) {
                in.transferTo(OutputStream.nullOutputStream());
                return in.getChecksum().getValue() == part.checksum();
            }
        };
        String identity = reader.identity();
        return identity.isEmpty() ? compare.run() : intact.get(new State(part, identity), compare);
    }
}
