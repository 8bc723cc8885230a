package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Bytes;
import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The lines of a stream, without their ends. Nothing is allocated per line. */
final class Lines {
    static final int MAX_LINE_BYTES = 64 << 20;

    /** What a pipe holds on Linux. */
    static final int BLOCK_BYTES = 64 << 10;

    private final InputStream in;
    private final byte otherEnd;
    private final String source;
    private final Text line = new Text();
    private byte[] buffer = new byte[BLOCK_BYTES];
    private int start;
    private int limit;
    private long dropped;
    private boolean afterReturn;

    /**
     * @param endsAtReturn whether CR and CRLF end a line as LF does
     * @param source what messages call the stream
     */
    Lines(InputStream in, boolean endsAtReturn, String source) {
        this.in = in;
        this.otherEnd = (byte) (endsAtReturn ? '\r' : '\n');
        this.source = source;
    }

    /** Moves to the next line, and returns whether there is one. */
    boolean next() throws IOException {
        if (afterReturn && (start < limit || fill()) && buffer[start] == '\n') {
            start++;
        }
        int end = findEnd(start);
        while (end < 0) {
            int scanned = limit - start;
            if (!fill()) {
                line.set(buffer, start, scanned);
                start = limit;
                return scanned > 0;
            }
            end = findEnd(start + scanned);
        }
        line.set(buffer, start, end - start);
        afterReturn = buffer[end] == '\r';
        start = end + 1;
        return true;
    }

    /** Returns the line, borrowed until the next. */
    Text line() {
        return line;
    }

    /** Returns how many bytes of the stream come before the line. */
    long offset() {
        return dropped + line.offset();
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
            if (limit > MAX_LINE_BYTES) {
                throw new BadInputException(source + " has a line over the limit of " + (MAX_LINE_BYTES >> 20)
                        + " MiB, after " + dropped + " bytes.");
            }
            buffer = Arrays.copyOf(buffer, Math.min(2 * limit, MAX_LINE_BYTES + 1));
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        limit += Math.max(0, count);
        return count >= 0;
    }
}
