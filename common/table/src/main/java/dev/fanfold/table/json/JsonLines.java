package dev.fanfold.table.json;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.BlockReader;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.BinaryFiles;
import java.io.IOException;

/** Cuts a source into lines of valid UTF-8 that are not blank. No JSON string holds a line break, so any will do. */
public final class JsonLines {
    /** How deep arrays and objects may be nested. */
    public static final int MAX_DEPTH = 500;

    /** What {@link #read} returns if it was told to stop. */
    public static final long STOPPED = -1;

    private final BlockReader blocks = new BlockReader(Delimiter.ANY_LINE_END);
    private long blankLines;

    /** Reads lines, and finds their ends as it goes. */
    public interface Lines {
        /** Takes the line at {@code from}, which ends by {@code limit}, and returns the place of its line end. */
        int accept(byte[] bytes, int from, int limit, long offset) throws Exception;

        /** Takes a line that is not valid UTF-8. */
        void reject(long offset, String cause) throws Exception;

        /** Is called before the bytes of the lines so far are overwritten. Returns whether more are wanted. */
        boolean endBlock() throws Exception;
    }

    public static long boundary(Source source, long position) throws IOException {
        return Delimiter.ANY_LINE_END.boundary(source, position);
    }

    public static int lineEnd(byte[] bytes, int from, int limit) {
        return Bytes.indexOfEither(bytes, from, limit, (byte) '\n', (byte) '\r');
    }

    /** Returns how many lines were blank. */
    public long read(Source source, long from, long to, Lines lines) throws Exception {
        blankLines = 0;
        blocks.read(source, from, to, (bytes, length, offset) -> {
            if (offset == source.start()) {
                BinaryFiles.refuse(source, bytes, length);
            }
            int limit = length;
            if (!Dialect.isLineEnd(bytes[length - 1])) {
                bytes[limit++] = '\n';
            }
            boolean valid = Utf8.firstInvalid(bytes, 0, length) < 0;
            for (int at = 0; at < limit; at++) {
                at = bytes[at] == '{' ? at : afterLeadIn(bytes, at);
                int invalid = valid ? -1 : Utf8.firstInvalid(bytes, at, lineEnd(bytes, at, limit));
                if (Dialect.isLineEnd(bytes[at])) {
                    blankLines++;
                } else if (invalid < 0) {
                    at = lines.accept(bytes, at, limit, offset + at);
                } else {
                    lines.reject(offset + at, Utf8.describeInvalid(bytes[invalid]));
                    at = lineEnd(bytes, at, limit);
                }
                if (bytes[at] == '\r' && at + 1 < limit && bytes[at + 1] == '\n') {
                    at++;
                }
            }
            blankLines = lines.endBlock() ? blankLines : STOPPED;
            return blankLines != STOPPED;
        });
        return blankLines;
    }

    /** Returns the place after the byte order mark and the white space that a line may start with. */
    public static int afterLeadIn(byte[] bytes, int lineStart) {
        int at = lineStart + (Dialect.startsWithMark(bytes, lineStart) ? Dialect.MARK_BYTES : 0);
        while (bytes[at] == ' ' || bytes[at] == '\t') {
            at++;
        }
        return at;
    }
}
