package dev.fanfold.jobs.stream;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The lines of a stream, without their ends. Nothing is allocated per line. */
final class Lines {
    /** What a pipe holds on Linux. */
    static final int BLOCK_BYTES = 64 << 10;

    private final InputStream in;
    private final byte otherEnd;
    private final Origin origin;
    private final Text line = new Text();
    private byte[] buffer = new byte[BLOCK_BYTES];
    private int start;
    private int limit;
    private long dropped;
    private boolean afterReturn;

    /** With {@code endsAtReturn}, CR and CRLF end a line as LF does. */
    Lines(InputStream in, boolean endsAtReturn, Origin origin) {
        this.in = in;
        this.otherEnd = (byte) (endsAtReturn ? '\r' : '\n');
        this.origin = origin;
        this.dropped = origin.start();
    }

    /** Moves to the next line, and returns whether there is one. */
    boolean next() throws IOException {
        if (afterReturn && (start < limit || fill()) && buffer[start] == '\n') {
            start++;
        }
        int end = findEnd(start);
        while (end < 0) {
            int scanned = checked(limit - start);
            if (!fill()) {
                line.set(buffer, start, scanned);
                start = limit;
                return scanned > 0;
            }
            end = findEnd(start + scanned);
        }
        line.set(buffer, start, checked(end - start));
        afterReturn = buffer[end] == '\r';
        start = end + 1;
        return true;
    }

    /** Returns the line, borrowed until the next. */
    Text line() {
        return line;
    }

    /** Returns where the line starts in its origin. */
    long offset() {
        return dropped + line.offset();
    }

    private int checked(int lineLength) {
        if (lineLength > origin.maxLineBytes()) {
            throw origin.lineTooLong(dropped + start);
        }
        return lineLength;
    }

    private int findEnd(int from) {
        return Bytes.indexOfEither(buffer, from, limit, (byte) '\n', otherEnd);
    }

    private boolean fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, limit - start);
            dropped += start;
            limit -= start;
            start = 0;
        }
        if (limit == buffer.length) {
            buffer = Arrays.copyOf(buffer, (int) Math.min(2L * limit, origin.maxLineBytes() + 1L));
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        limit += Math.max(0, count);
        return count >= 0;
    }
}
