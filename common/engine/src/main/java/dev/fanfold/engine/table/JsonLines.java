package dev.fanfold.engine.table;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Utf8;
import dev.fanfold.engine.input.BlockReader;
import dev.fanfold.engine.input.DelimitedFormat;
import dev.fanfold.engine.input.Delimiter;
import dev.fanfold.engine.input.Records;
import dev.fanfold.engine.input.Source;
import java.io.IOException;

/** Cuts a source into lines of valid UTF-8 that are not blank. No JSON string holds a line break, so any will do. */
final class JsonLines {
    /** How deep arrays and objects may be nested. */
    static final int MAX_DEPTH = 500;

    private final BlockReader blocks = new BlockReader(Delimiter.ANY_LINE_END);

    /** Reads lines, and finds their ends as it goes. */
    @FunctionalInterface
    interface Lines {
        /** Takes the line at {@code from}, which ends by {@code limit}, and returns the place of its line end. */
        int accept(byte[] bytes, int from, int limit, long offset) throws Exception;
    }

    static long boundary(Source source, long position) throws IOException {
        return Delimiter.ANY_LINE_END.boundary(source, position);
    }

    static int lineEnd(byte[] bytes, int from, int limit) {
        return Bytes.indexOfEither(bytes, from, limit, (byte) '\n', (byte) '\r');
    }

    void read(Source source, long from, long to, Records<?> records, Lines lines) throws Exception {
        blocks.read(source, from, to, (bytes, length, offset) -> {
            int limit = length;
            if (!Dialect.isLineEnd(bytes[length - 1])) {
                bytes[limit++] = '\n';
            }
            boolean valid = Utf8.firstInvalid(bytes, 0, length) < 0;
            for (int at = 0; at < limit; at++) {
                if (bytes[at] != ' ' && bytes[at] != '\t' && !Dialect.isLineEnd(bytes[at])) {
                    int invalid = valid ? -1 : Utf8.firstInvalid(bytes, at, lineEnd(bytes, at, limit));
                    if (invalid < 0) {
                        at = lines.accept(bytes, at, limit, offset + at);
                    } else {
                        records.reject(offset + at, DelimitedFormat.invalidUtf8(bytes[invalid]));
                        at = lineEnd(bytes, at, limit);
                    }
                }
            }
        });
    }
}
