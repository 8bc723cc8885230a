package dev.fanfold.engine.shuffle;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.storage.FetchedObject;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.compression.Compressions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;

/** Reads one partition of a file that {@link RunFileWriter} wrote, and checks each block before it is used. */
public final class RunFileReader extends Run {
    private static final int HEADER_BYTES = RunFileWriter.HEADER_BYTES;
    private static final int ENTRY_BYTES = RunFileWriter.ENTRY_BYTES;
    private static final long MISSING_RETRY_MILLIS = 200;

    private final Workspace workspace;
    private final URI location;
    private final Observer observer;
    private final ObjectReader file;
    private final CRC32C crc = new CRC32C();
    private InputStream in = InputStream.nullInputStream();
    private byte[] block = new byte[ENTRY_BYTES];

    /** Changes places with the block when that is decompressed. */
    private byte[] spare = {};

    private int position;
    private int limit;
    private long nextBlockOffset;
    private long endOffset;

    /** Follows a reader's progress, and says what damage means. */
    @FunctionalInterface
    public interface Observer {
        /** For a task's own spills, which nobody else can write again. */
        Observer SPILL = message -> new TaskFailure(FailureKind.ENVIRONMENT, message, null);

        RuntimeException damaged(String message);

        default void opened(long bytes) {}

        default void read(long bytes) {}
    }

    /** Opens a partition, given how many the file has. The last one is also partition 0 of 1. */
    public RunFileReader(Workspace workspace, URI location, int partition, int partitions, Observer observer) {
        this(workspace, location, () -> workspace.storage().open(location), partition, partitions, observer);
    }

    /** Takes the way to open the file. */
    public RunFileReader(
            Workspace workspace,
            URI location,
            FetchedObject.Opener opener,
            int partition,
            int partitions,
            Observer observer) {
        this.workspace = workspace;
        this.location = location;
        this.observer = observer;
        try {
            file = openPatiently(opener);
        } catch (IOException e) {
            throw failure(e);
        }
        try {
            seek(partitions - partition);
        } catch (IOException | RuntimeException e) {
            close();
            throw e instanceof IOException error ? failure(error) : (RuntimeException) e;
        }
    }

    @Override
    public boolean next() {
        if (position == limit && !readBlock()) {
            return false;
        }
        position = PairLayout.read(block, position, key, value);
        return true;
    }

    @Override
    public void close() {
        try (file) {
            in.close();
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    /** A network file system may show a new file late. */
    private static ObjectReader openPatiently(FetchedObject.Opener opener) throws IOException {
        try {
            return opener.open();
        } catch (NoSuchFileException e) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MISSING_RETRY_MILLIS));
            return opener.open();
        }
    }

    private void seek(int distanceFromEnd) throws IOException {
        long entryOffset = file.size() - (long) ENTRY_BYTES * distanceFromEnd;
        require(entryOffset >= 0, "is cut short");
        try (InputStream entry = file.read(entryOffset, entryOffset + ENTRY_BYTES)) {
            fill(entry, ENTRY_BYTES);
        }
        long tail = Bytes.getLong(block, 16);
        require((int) (tail >>> 32) == (checkOf(ENTRY_BYTES - Integer.BYTES) ^ distanceFromEnd), "has a damaged index");
        require((int) tail == RunFileWriter.FORMAT, "has the format of another release");
        nextBlockOffset = Bytes.getLong(block, 0);
        endOffset = Bytes.getLong(block, 8);
        observer.opened(endOffset - nextBlockOffset);
        if (nextBlockOffset < endOffset) {
            in = file.read(nextBlockOffset, endOffset);
            fill(in, HEADER_BYTES);
        }
    }

    /** Each read also takes the next block's header, which then lies at {@link #limit}. */
    private boolean readBlock() {
        if (nextBlockOffset == endOffset) {
            return false;
        }
        workspace.pulse();
        long header = Bytes.getLong(block, limit);
        int length = (int) header & ~RunFileWriter.PACKED;
        long after = nextBlockOffset + HEADER_BYTES + length;
        require(length > 0 && length < Integer.MAX_VALUE - 64 && after <= endOffset, "has a damaged block");
        if (block.length < length + 2 * HEADER_BYTES) {
            int usual = after == endOffset ? 0 : RunFileWriter.BLOCK_BYTES;
            block = new byte[Math.max(length, usual) + 2 * HEADER_BYTES];
        }
        try {
            fill(in, after == endOffset ? length : length + HEADER_BYTES);
        } catch (IOException e) {
            throw failure(e);
        }
        require((int) (header >>> 32) == (checkOf(length) ^ (int) nextBlockOffset), "has a damaged block");
        observer.read(HEADER_BYTES + (long) length);
        nextBlockOffset = after;
        position = 0;
        limit = length;
        if (((int) header & RunFileWriter.PACKED) != 0) {
            unpack();
        }
        return true;
    }

    private void unpack() {
        byte[] packed = block;
        int length = Compressions.unpackedBytes(packed, limit);
        require(length > 0 && length <= BlockPacker.MAX_BYTES, "has a damaged block");
        if (spare.length < length + 2 * HEADER_BYTES) {
            int usual = nextBlockOffset == endOffset ? 0 : RunFileWriter.BLOCK_BYTES;
            spare = new byte[Math.max(length, usual) + 2 * HEADER_BYTES];
        }
        try {
            Compressions.unpackBlock(packed, limit, spare);
        } catch (IOException e) {
            throw failure(e);
        }
        System.arraycopy(packed, limit, spare, length, HEADER_BYTES);
        block = spare;
        spare = packed;
        limit = length;
    }

    private void fill(InputStream source, int count) throws IOException {
        require(source.readNBytes(block, 0, count) == count, "is cut short");
    }

    private int checkOf(int length) {
        crc.reset();
        crc.update(block, 0, length);
        return (int) crc.getValue();
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw observer.damaged(location + " " + otherwise + ".");
        }
    }

    private RuntimeException failure(IOException error) {
        return error instanceof NoSuchFileException
                ? observer.damaged(location + " is missing.")
                : TaskFailure.storage(error);
    }
}
