package dev.fanfold.engine.table;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Text;
import dev.fanfold.engine.input.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The first lines of a file, from which every task that shares it finds the same layout. */
final class Head {
    private static final int FIRST_BYTES = 16 << 10;
    private static final int ENOUGH_BYTES = 4 << 20;
    private static final int ENOUGH_LINES = 50;

    private byte[] bytes = new byte[FIRST_BYTES];
    private int length;
    private boolean whole;

    /** Reads some lines that are not blank, one at least if there is any, and about {@code minBytes} or more. */
    void read(Source source, int minBytes) throws IOException {
        long limit = Math.max(ENOUGH_BYTES, Math.min(source.maxRecordBytes() + 1L, Integer.MAX_VALUE - 8));
        length = 0;
        try (InputStream in = source.open(source.start(), source.end())) {
            for (long size = FIRST_BYTES; ; size = Math.min(4 * size, limit)) {
                if (bytes.length < size) {
                    bytes = Arrays.copyOf(bytes, (int) size);
                }
                length += in.readNBytes(bytes, length, (int) size - length);
                whole = length < size;
                refuseOtherKinds(source);
                if (whole || (size >= minBytes && hasLines(size < ENOUGH_BYTES ? ENOUGH_LINES : 1))) {
                    break;
                }
                if (size == limit) {
                    throw source.tooLong(source.start());
                }
            }
        }
        while (!whole && !Dialect.isLineEnd(bytes[length - 1])) {
            length--;
        }
    }

    /** Returns whether this is all of the file. */
    boolean isWhole() {
        return whole;
    }

    InputStream open() {
        return new ByteArrayInputStream(bytes, 0, length);
    }

    Text copy(long from, long to) {
        return new Text().set(bytes, (int) from, (int) (to - from)).copy();
    }

    boolean contains(byte value) {
        return Bytes.indexOf(bytes, 0, length, value) >= 0;
    }

    /** Returns whether the bytes between two rows are more than one line end. */
    boolean hasBlankLine(long from, long to) {
        return to - from > 2 || (to - from == 2 && bytes[(int) from] == bytes[(int) from + 1]);
    }

    /** Returns whether it starts with a JSON object, or would but for comments or a code fence. */
    boolean startsWithObject() {
        int at = afterSpace(0);
        while (at < length && "/#`".indexOf(bytes[at]) >= 0) {
            int end = lineEnd(at);
            at = end < 0 ? length : afterSpace(end);
        }
        return isObject(at);
    }

    /** Names the files that are most often mistaken for a table. */
    private void refuseOtherKinds(Source source) {
        Text start = new Text().set(bytes, 0, length);
        int first = afterSpace(0);
        if (first < length && bytes[first] == '[' && isObject(afterSpace(first + 1))) {
            throw Messages.failure(
                    source,
                    "this is a JSON array, and JSON Lines has one object on each line. Convert it, as with jq -c '.[]'.");
        }
        if (start.startsWith(Text.of("PK\3\4"))) {
            throw Messages.failure(source, "this is a workbook or another zip archive. Save it as CSV, or unpack it.");
        }
        if (length >= 4 && ((bytes[0] == 0 && bytes[2] == 0) || (bytes[1] == 0 && bytes[3] == 0))) {
            throw Messages.failure(
                    source,
                    "every other byte at its start is zero. If it is text, add --encoding UTF-16"
                            + (bytes[0] == 0 ? "BE." : "LE."));
        }
    }

    private boolean isObject(int at) {
        int next = afterSpace(at + 1);
        return next < length && bytes[at] == '{' && (bytes[next] == '"' || bytes[next] == '}');
    }

    private int lineEnd(int from) {
        return Bytes.indexOfEither(bytes, from, length, (byte) '\n', (byte) '\r');
    }

    private int afterSpace(int from) {
        int at = from;
        while (at < length && (bytes[at] & 0xFF) <= ' ') {
            at++;
        }
        return at;
    }

    private boolean hasLines(int count) {
        int end = 0;
        for (int i = 0; i < count && end >= 0; i++) {
            end = lineEnd(afterSpace(end));
        }
        return end >= 0;
    }
}
