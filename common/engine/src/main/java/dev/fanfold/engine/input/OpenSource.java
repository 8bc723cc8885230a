package dev.fanfold.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format.Content;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.compression.Compressions;
import dev.fanfold.storage.compression.DamagedDataException;
import dev.fanfold.storage.compression.Suffixes;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A planned file, opened and decoded as far as a format asks. Every error of its streams fails the task. */
public final class OpenSource implements Source, Closeable {
    /** Longer marks first, since that of UTF-32LE starts with that of UTF-16LE. */
    private static final List<ByteOrderMark> MARKS = List.of(
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE,
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE);

    /** Tells the compression and the encoding, and usually holds the end of the first line. */
    static final int HEAD_BYTES = 1 << 10;

    private final TaskResources resources;
    private final StoredFile file;
    private final int maxRecordBytes;
    private final ObjectReader reader;
    private final LineCounter lines = new LineCounter(this);
    private byte[] head = {};
    private boolean compressed;
    private boolean parquet;
    private boolean carriageReturns;
    private boolean countsLines = true;
    private Charset charset = UTF_8;
    private int markBytes;
    private @Nullable String lookalike;
    private long storedEnd;
    private LongConsumer onStoredBytes = count -> {};

    /** What a file is opened for, which says how much must be found out about it. */
    public enum Purpose {
        READ_WHOLE,
        /** The planner has found that the file can be cut. */
        READ_PART,
        /** Only to ask whether it {@linkplain #isSeekable can be cut}. */
        PROBE
    }

    public OpenSource(TaskResources resources, StoredFile file, Content content, ReadOptions options, Purpose purpose) {
        this.resources = resources;
        this.file = file;
        this.maxRecordBytes = options.maxRecordBytes();
        try {
            reader = file.openObject();
        } catch (IOException e) {
            throw failure(e);
        }
        this.storedEnd = file.size();
        try {
            inspect(content, options.encoding(), purpose);
        } catch (IOException | RuntimeException e) {
            close();
            throw e instanceof IOException error ? failure(error) : (RuntimeException) e;
        }
    }

    /**
     * Reads a file to its end if it is compressed, so that no record of a damaged one need be taken back.
     *
     * @throws DamagedDataException if it is damaged
     */
    static void checkSound(TaskResources resources, StoredFile file) throws IOException {
        try (InputStream stored = new BufferedInputStream(file.open())) {
            stored.mark(Compressions.HEAD_BYTES);
            byte[] head = stored.readNBytes(Compressions.HEAD_BYTES);
            stored.reset();
            if (isCompressed(file, head)) {
                try (InputStream in = Compressions.decompress(stored, head, head.length)) {
                    IOUtils.consume(new PulsingStream(in, resources));
                }
            }
        }
    }

    /** Returns whether offsets are those of the stored file, and reading can start anywhere. */
    public boolean isSeekable() {
        return !compressed && !carriageReturns && charset.equals(UTF_8);
    }

    /** Returns the name of a counter that says what the file seems to be, if that is not what it is read as. */
    @Nullable
    String lookalike() {
        return lookalike;
    }

    /** Says whether {@link #place} gives line numbers. */
    void countLines(boolean wanted) {
        countsLines = wanted;
    }

    /** Passes the count of each read from the stored file on. */
    void observe(LongConsumer observer) {
        onStoredBytes = observer;
    }

    @Override
    public StoredFile file() {
        return file;
    }

    @Override
    public long start() {
        return charset.equals(UTF_8) ? markBytes : 0;
    }

    @Override
    public long end() {
        return isSeekable() ? storedEnd : Long.MAX_VALUE;
    }

    @Override
    public boolean isParquet() {
        return parquet;
    }

    @Override
    public int maxRecordBytes() {
        return maxRecordBytes;
    }

    @Override
    public InputStream open(long from, long to) {
        try {
            InputStream in = isSeekable() ? stored(from, to) : decoded(from, to);
            return new PulsingStream(in, resources) {
                @Override
                protected void handleIOException(IOException error) {
                    throw failure(error);
                }
            };
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public String place(long offset) {
        long line = countsLines ? lines.lineAt(offset) : 0;
        return file + (line > 0 ? ", line " + line + " (byte " + offset + ")" : ", byte " + offset);
    }

    @Override
    public RuntimeException tooLong(long offset) {
        String limit = maxRecordBytes % (1 << 20) == 0 ? (maxRecordBytes >> 20) + " MiB" : maxRecordBytes + " bytes";
        return TaskFailure.badInput(
                place(offset) + ": the record there is over the limit of " + limit + ". Raise --max-record-size.");
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void inspect(Content content, String encoding, Purpose purpose) throws IOException {
        try (InputStream in = stored(0, HEAD_BYTES)) {
            head = in.readNBytes(HEAD_BYTES);
        }
        if (purpose == Purpose.PROBE) {
            // Whatever is wrong with such a file is for the one task that reads it to find.
            compressed =
                    Compressions.isCompressed(head, head.length) || Suffixes.looksCompressed(file.toString(), head);
            if (compressed) {
                return;
            }
        }
        compressed = purpose == Purpose.READ_WHOLE && isCompressed(file, head);
        byte[] first = head;
        if (compressed) {
            try (InputStream in = decompressed()) {
                first = in.readNBytes(HEAD_BYTES);
            }
        }
        parquet = Source.startsParquet(Text.of(first));
        charset = parquet ? UTF_8 : Charset.forName(encoding);
        for (ByteOrderMark mark : MARKS) {
            if (Text.of(first).startsWith(Text.of(mark.getBytes()))) {
                charset = Charset.forName(mark.getCharsetName());
                markBytes = mark.length();
                break;
            }
        }
        lookalike = charset.equals(UTF_8) && purpose != Purpose.PROBE ? Lookalikes.noteOn(Text.of(first)) : null;
        boolean showsLineFeed = charset.equals(UTF_8) && Text.of(first).indexOf((byte) '\n', 0) >= 0;
        if (content == Content.BYTES && purpose != Purpose.READ_PART && !showsLineFeed) {
            try (InputStream in = decoded(0, Long.MAX_VALUE)) {
                carriageReturns = CarriageReturns.endAllLines(in, maxRecordBytes);
            }
        }
        if (isSeekable() && !parquet && reader.size() > storedEnd) {
            // A log that has grown: its last planned line may have been half written.
            Delimiter lineEnd = content == Content.CHARACTERS ? Delimiter.ANY_LINE_END : Delimiter.LF;
            long plannedEnd = storedEnd;
            // The first new byte may show that the line was whole.
            storedEnd++;
            storedEnd = Math.min(plannedEnd, lineEnd.lastBoundary(this, storedEnd));
        }
    }

    private static boolean isCompressed(StoredFile file, byte[] head) throws DamagedDataException {
        if (Compressions.isCompressed(head, head.length)) {
            return true;
        }
        Suffixes.requirePlain(file.toString(), head);
        return false;
    }

    private InputStream stored(long from, long to) throws IOException {
        long end = Math.min(to, storedEnd);
        return new PulsingStream(reader.read(Math.min(from, end), end), resources) {
            @Override
            protected void afterRead(int count) {
                onStoredBytes.accept(Math.max(0, count));
            }
        };
    }

    private InputStream decompressed() throws IOException {
        InputStream whole = stored(0, storedEnd);
        return compressed ? Compressions.decompress(whole, head, head.length) : whole;
    }

    private InputStream decoded(long from, long to) throws IOException {
        InputStream in = decompressed();
        if (!charset.equals(UTF_8)) {
            in.skipNBytes(markBytes);
            in = ReaderInputStream.builder()
                    .setReader(new InputStreamReader(in, charset.newDecoder()))
                    .setCharsetEncoder(UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPORT))
                    .get();
        }
        if (carriageReturns) {
            in = new CarriageReturns(in);
        }
        IOUtils.skip(in, from);
        return to == Long.MAX_VALUE
                ? in
                : BoundedInputStream.builder()
                        .setInputStream(in)
                        .setMaxCount(to - from)
                        .get();
    }

    private RuntimeException failure(IOException error) {
        if (error instanceof CharacterCodingException) {
            return resources.fatal(
                    TaskFailure.badInput(file + " is not valid " + charset + ". Name its encoding with --encoding."));
        }
        return resources.fatal(ReadFailures.of(file.toString(), error));
    }
}
