package dev.fanfold.engine;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.flow.Output;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.compression.Compressions;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes one part of a job's result. */
final class PartWriter implements Output, Closeable {
    private static final int FLUSH_BYTES = 192 << 10;

    private final TaskResources resources;
    private final ObjectWriter object;
    private final CRC32C crc = new CRC32C();
    private final OutputStream out;
    private final TextBuilder buffer = new TextBuilder();
    private int recordStart;
    private long lines;
    private boolean endsInMidLine;
    private long storedBytes;
    private boolean closed;

    /** A part of an output directory is durable, and compressed as that asks; one of a stream is neither. */
    PartWriter(TaskResources resources, URI location, @Nullable OutputSpec directory, @Nullable String header)
            throws IOException {
        this.resources = resources;
        this.object = resources.storage().create(location, directory != null);
        OutputStream measured = new CheckedOutputStream(object, crc) {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!closed) {
                    super.write(bytes, offset, length);
                    storedBytes += length;
                }
            }
        };
        try {
            this.out = Compressions.compress(
                    measured, directory == null ? OutputSpec.Compression.NONE : directory.compression());
        } catch (IOException e) {
            object.close();
            throw e;
        }
        if (header != null) {
            recordStart = buffer.append(header).append('\n').length();
        }
    }

    @Override
    public TextBuilder buffer() {
        return buffer;
    }

    @Override
    public void endLine() {
        buffer.appendByte('\n');
        lines++;
        flushIfFull();
    }

    @Override
    public void endRaw() {
        byte[] bytes = buffer.text().array();
        if (recordStart < buffer.length()) {
            lines += Bytes.count(bytes, recordStart, buffer.length(), (byte) '\n');
            endsInMidLine = bytes[buffer.length() - 1] != '\n';
        }
        flushIfFull();
        recordStart = buffer.length();
    }

    void commit() throws IOException {
        flush();
        out.close();
        object.commit();
    }

    long records() {
        return lines + (endsInMidLine ? 1 : 0);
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

    private void flushIfFull() {
        if (buffer.length() >= FLUSH_BYTES) {
            try {
                flush();
            } catch (IOException e) {
                throw TaskFailure.storage(e);
            }
        }
    }

    private void flush() throws IOException {
        resources.pulse();
        out.write(buffer.text().array(), 0, buffer.length());
        buffer.clear();
    }
}
