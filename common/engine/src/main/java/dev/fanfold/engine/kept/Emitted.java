package dev.fanfold.engine.kept;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.Locations;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The bytes that one unit has emitted: in memory while they are few, and otherwise all in a local file. */
final class Emitted implements Emitter<Text>, Closeable {
    private static final int MEMORY_BYTES = 256 << 10;

    private final TaskResources resources;
    private final TextBuilder memory = new TextBuilder();
    private @Nullable Path file;
    private @Nullable OutputStream writer;

    Emitted(TaskResources resources) {
        this.resources = resources;
    }

    @Override
    public void emit(Text bytes) {
        resources.pulse();
        if (memory.append(bytes).length() > MEMORY_BYTES) {
            try {
                spill();
            } catch (IOException e) {
                throw resources.fatal(TaskFailure.storage(e));
            }
        }
    }

    private void spill() throws IOException {
        if (writer == null) {
            writer = Files.newOutputStream(Locations.toPath(adoptFile()), StandardOpenOption.CREATE_NEW);
        }
        writer.write(memory.text().array(), 0, memory.length());
        memory.clear();
    }

    /** Returns where a file may be put that is to stand for all the bytes. */
    URI adoptFile() throws IOException {
        file = resources.directory("units").resolve("emitted");
        return file.toUri();
    }

    /** Ends the bytes, and returns their file if they have one. */
    @Nullable
    Path file() throws IOException {
        if (writer != null) {
            spill();
            requireNonNull(writer).close();
            writer = null;
        }
        return file;
    }

    Text inMemory() {
        return memory.text();
    }

    void replay(Emitter<Text> out) throws IOException {
        Path all = file();
        if (all == null) {
            out.emit(memory.text());
            return;
        }
        byte[] buffer = new byte[MEMORY_BYTES];
        try (InputStream in = Files.newInputStream(all)) {
            for (int count; (count = in.read(buffer)) >= 0; ) {
                out.emit(new Text().set(buffer, 0, count));
            }
        }
    }

    /** Forgets the bytes. */
    @Override
    public void close() throws IOException {
        if (writer != null) {
            writer.close();
        }
        if (file != null) {
            Files.deleteIfExists(file);
        }
        writer = null;
        file = null;
        memory.clear();
    }
}
