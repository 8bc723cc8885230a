package dev.fanfold.coordinator.result;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.compression.Compressions;
import dev.fanfold.table.value.Messages;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;

/** The content of an open file of a result, decompressed if it is named as {@code --compress} names it. */
final class PartSource implements Source, InputFile, Closeable {
    private static final int MAX_ROW_BYTES = 16 << 20;

    private final ResultPart part;
    private final ObjectReader reader;
    private final byte[] head;
    private final boolean compressed;

    PartSource(ResultPart part, ObjectReader reader) throws IOException {
        this.part = part;
        this.reader = reader;
        try (InputStream in = reader.read(0, Compressions.HEAD_BYTES)) {
            head = in.readAllBytes();
        }
        compressed = !plainName(part).equals(part.fileName()) && Compressions.isCompressed(head, head.length);
    }

    /** Returns a file's name without the suffix of its compression. */
    static String plainName(ResultPart part) {
        return part.fileName().replaceFirst("\\.(gz|zst)$", "");
    }

    @Override
    public InputStream open(long from, long to) throws IOException {
        if (!compressed) {
            return reader.read(from, to);
        }
        InputStream content = Compressions.decompress(new BufferedInputStream(open()), head, head.length);
        content.skipNBytes(from);
        return content;
    }

    @Override
    public InputStream open() throws IOException {
        return reader.read(0, reader.size());
    }

    @Override
    public long start() {
        return 0;
    }

    @Override
    public long end() {
        return compressed ? Long.MAX_VALUE : reader.size();
    }

    @Override
    public boolean isParquet() {
        return Source.startsParquet(new Text().set(head, 0, head.length));
    }

    @Override
    public int maxRecordBytes() {
        return MAX_ROW_BYTES;
    }

    @Override
    public RuntimeException tooLong(long offset) {
        return Messages.failure(this, "a row is longer than " + Units.bytes(MAX_ROW_BYTES) + ".");
    }

    @Override
    public String place(long offset) {
        return part.name();
    }

    @Override
    public InputFile file() {
        return this;
    }

    @Override
    public Text name() {
        return Text.of(part.name());
    }

    @Override
    public URI location() {
        return part.location();
    }

    @Override
    public int ordinal() {
        return -1;
    }

    @Override
    public Path localPath() throws IOException {
        throw new IOException(part.name() + " is only read as a stream.");
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
