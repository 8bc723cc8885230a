package dev.fanfold.table.csv;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.unstable.read.Source;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A window on a stream of CSV, which grows only for a long row. The stream's last row is given a line end. */
final class CsvInput {
    private static final int BLOCK_BYTES = 128 << 10;

    /** Room for the line end that a last row may lack, and for reading a value a long at a time. */
    private static final int SLACK_BYTES = 32;

    byte[] bytes = new byte[BLOCK_BYTES + SLACK_BYTES];

    /** Where the bytes start in the source. */
    long offset;

    int filled;
    boolean drained;

    /** The source's byte before the first here. */
    byte before;

    private @Nullable Source source;
    private InputStream in = InputStream.nullInputStream();
    private int capacity;

    void start(Source from, InputStream stream, long streamOffset) {
        source = from;
        in = stream;
        offset = streamOffset;
        capacity = BLOCK_BYTES;
        filled = 0;
        drained = false;
        before = 0;
    }

    Source source() {
        return requireNonNull(source);
    }

    /** Returns the source's end, which for a compressed one is known only once it has been read. */
    long end() {
        return source().end() == Long.MAX_VALUE && drained ? offset + filled : source().end();
    }

    /** Drops the first so many bytes, and reads more. */
    void refill(int used) throws IOException {
        before = used > 0 ? bytes[used - 1] : before;
        filled -= used;
        offset += used;
        System.arraycopy(bytes, used, bytes, 0, filled);
        if (filled > capacity / 2) {
            long mostNeeded = Math.min(source().maxRecordBytes() + 1L, Integer.MAX_VALUE - 2L * SLACK_BYTES);
            capacity = (int) Math.max(capacity, Math.min(2L * capacity, mostNeeded));
            if (filled == capacity) {
                throw source().tooLong(offset);
            }
            if (bytes.length < capacity + SLACK_BYTES) {
                bytes = Arrays.copyOf(bytes, capacity + SLACK_BYTES);
            }
        }
        filled += in.readNBytes(bytes, filled, capacity - filled);
        drained = filled < capacity;
        if (drained && filled > 0 && !Dialect.isLineEnd(bytes[filled - 1])) {
            bytes[filled++] = '\n';
        }
    }
}
