package dev.fanfold.engine.input;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.LocalDirectories;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.listing.ListedFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file as a job's own code sees it. Its errors are plain I/O errors, so that the job decides what they mean. */
public final class StoredFile implements InputFile {
    private final TaskResources resources;
    private final ListedFile listed;
    private final int ordinal;
    private @Nullable Text name;
    private @Nullable Path copy;

    /** An {@code ordinal} of -1 marks a file that is not planned, and so is read as it is found. */
    public StoredFile(TaskResources resources, ListedFile listed, int ordinal) {
        this.resources = resources;
        this.listed = listed;
        this.ordinal = ordinal;
    }

    @Override
    public Text name() {
        if (name == null) {
            name = Text.of(listed.nameBytes());
        }
        return name;
    }

    @Override
    public URI location() {
        return listed.location();
    }

    @Override
    public int ordinal() {
        return ordinal;
    }

    @Override
    public InputStream open() throws IOException {
        ObjectReader reader = openAsPlanned();
        try {
            return new PulsingStream(reader.read(0, ordinal < 0 ? reader.size() : listed.size()), resources) {
                @Override
                public void close() throws IOException {
                    try (reader) {
                        super.close();
                    }
                }
            };
        } catch (IOException e) {
            reader.close();
            throw e;
        }
    }

    @Override
    public Path localPath() throws IOException {
        if (Locations.isFile(location())) {
            return Locations.toPath(location());
        }
        if (copy == null) {
            String baseName = listed.name().substring(listed.name().lastIndexOf('/') + 1);
            Path folder = LocalDirectories.createPrivate(resources.directory("copies"), "file-");
            Path target = Locations.toPath(Locations.child(folder.toUri(), baseName));
            try (InputStream in = open()) {
                Files.copy(in, target);
            }
            copy = target;
        }
        return copy;
    }

    @Override
    public String toString() {
        return Locations.display(listed.name());
    }

    ListedFile listed() {
        return listed;
    }

    /** Opens the file, and fails the job if it is no longer the one that was planned. */
    ObjectReader openAsPlanned() throws IOException {
        ObjectReader reader = resources.storage().open(location());
        if (ordinal >= 0 && (reader.size() < listed.size() || !reader.identity().equals(listed.identity()))) {
            reader.close();
            throw resources.fatal(TaskFailure.badInput(
                    this + " was replaced or cut short after the job started. Run the job again."));
        }
        return reader;
    }

    void deleteCopy() throws IOException {
        if (copy != null) {
            LocalFiles.deleteTree(LocalFiles.parent(copy));
            copy = null;
        }
    }
}
