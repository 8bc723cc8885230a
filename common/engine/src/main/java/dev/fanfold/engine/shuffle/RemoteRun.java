package dev.fanfold.engine.shuffle;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.storage.FetchedObject;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a shuffle file in remote storage. A merge opens such runs side by side, so the observer must take
 * {@link RunFileReader.Observer#opened} from any thread.
 *
 * @param size the file's, or null if the manifest does not have it
 */
public record RemoteRun(
        Workspace workspace,
        URI location,
        @Nullable Long size,
        int partition,
        int partitions,
        RunFileReader.Observer observer)
        implements Supplier<Run> {
    /** Up to this size, a whole file costs less than a second request. */
    private static final int WHOLE_FILE_BYTES = 32 << 10;

    @Override
    public Run get() {
        try {
            return new RunFileReader(workspace, location, this::openFile, partition, partitions, observer);
        } catch (TaskFailure failure) {
            // Storage refuses a range that a file of the winner's size would have.
            if (hasOtherSize()) {
                throw observer.damaged(location + " is not of the size that was written.");
            }
            throw failure;
        }
    }

    private ObjectReader openFile() throws IOException {
        Storage storage = workspace.storage();
        try (FetchedObject file = new FetchedObject(
                () -> size == null ? storage.open(location) : storage.openWritten(location, size), 0)) {
            ObjectReader reader = file.reader();
            try {
                if (reader.size() <= WHOLE_FILE_BYTES) {
                    file.fetch(0, reader.size());
                }
                return reader;
            } catch (IOException | RuntimeException e) {
                reader.close();
                throw e;
            }
        }
    }

    private boolean hasOtherSize() {
        try {
            return size != null
                    && workspace
                            .storage()
                            .stat(location)
                            .filter(found -> found.size() != size)
                            .isPresent();
        } catch (IOException cannotTell) {
            return false;
        }
    }
}
