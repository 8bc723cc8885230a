package dev.fanfold.engine.output;

import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.compression.Compressions;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Compresses and measures one part on its way to an object. Closing it before {@link #commit} discards it. */
final class PartWriter implements Closeable {
    private final TaskResources resources;
    private final ObjectWriter object;
    private final CRC32C crc = new CRC32C();
    private final OutputStream out;
    private long storedBytes;
    private boolean closed;

    PartWriter(TaskResources resources, ObjectWriter object, Compression compression) throws IOException {
        this.resources = resources;
        this.object = object;
        try {
            this.out = Compressions.compress(new Measured(), compression);
        } catch (IOException e) {
            object.close();
            throw e;
        }
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        resources.pulse();
        out.write(bytes, offset, length);
    }

    /** Makes {@link #bytes} count all that has been written, at a small cost in compression. */
    void flush() throws IOException {
        out.flush();
    }

    /** Writes the last bytes. */
    void end() throws IOException {
        out.close();
    }

    void commit() throws IOException {
        object.commit();
    }

    long bytes() {
        return storedBytes;
    }

    long checksum() {
        return crc.getValue();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        try (object) {
            // A compressor holds native memory until it is closed. Its last bytes go nowhere.
            out.close();
        }
    }

    private final class Measured extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!closed) {
                object.write(bytes, offset, length);
                crc.update(bytes, offset, length);
                storedBytes += length;
            }
        }
    }
}
