package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.BinaryFiles;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Omission;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** The first lines of a file, from which every task that shares it finds the same layout. Offsets are the source's. */
public final class Head {
    private static final int FIRST_BYTES = 16 << 10;
    private static final int ENOUGH_BYTES = 4 << 20;
    private static final int ENOUGH_LINES = 50;

    private byte[] bytes = new byte[FIRST_BYTES];
    private long start;
    private int length;
    private boolean whole;

    /**
     * Reads some lines that are not blank, one at least if there is any, and about {@code minBytes} or more.
     *
     * @param firstLine where those lines start, counted from 1
     */
    public void read(Source source, int minBytes, int firstLine) throws IOException {
        long limit = Math.max(ENOUGH_BYTES, Math.min(source.maxRecordBytes() + 1L, Integer.MAX_VALUE - 8));
        start = source.start();
        length = 0;
        try (InputStream in = source.open(start, source.end())) {
            for (long size = FIRST_BYTES; ; size = Math.min(4 * size, limit)) {
                if (bytes.length < size) {
                    bytes = Arrays.copyOf(bytes, (int) size);
                }
                length += in.readNBytes(bytes, length, (int) size - length);
                whole = length < size;
                refuseOtherKinds(source);
                if (whole || (size >= minBytes && hasLines(firstLine, size < ENOUGH_BYTES ? ENOUGH_LINES : 1))) {
                    break;
                }
                if (size == limit) {
                    throw source.tooLong(start);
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

    InputStream open(long from) {
        return new ByteArrayInputStream(bytes, index(from), length - index(from));
    }

    Text copy(long from, long to) {
        return new Text().set(bytes, index(from), (int) (to - from)).copy();
    }

    boolean contains(byte value) {
        return Bytes.indexOf(bytes, 0, length, value) >= 0;
    }

    /** Takes a line's number from 1, and returns the head's end if it has no such line. */
    long startOfLine(int line) {
        int at = 0;
        for (int i = 1; i < line && at < length; i++) {
            at = nextLine(at);
        }
        return start + at;
    }

    /** Returns the number, from 1, of the line that holds an offset. */
    int lineOf(long offset) {
        int line = 1;
        for (int at = nextLine(0); at <= index(offset) && at < length; at = nextLine(at)) {
            line++;
        }
        return line;
    }

    long afterLineEnd(long lineEnd) {
        return start + nextLine(index(lineEnd));
    }

    /** Counts the whole lines before an offset by their kind. */
    public Map<Omission, Integer> linesBefore(long offset) {
        Map<Omission, Integer> lines = new EnumMap<>(Omission.class);
        for (int at = 0, next; at < length && start + (next = nextLine(at)) <= offset; at = next) {
            Omission kind = isBlank(at, next) ? Omission.BLANK : bytes[at] == '#' ? Omission.COMMENT : Omission.TITLE;
            lines.put(kind, lines.getOrDefault(kind, 0) + 1);
        }
        return lines;
    }

    /** Returns whether it starts with a JSON object, or would but for comments or a code fence. */
    public boolean startsWithObject() {
        int at = afterSpace(0);
        while (at < length && "/#`".indexOf(bytes[at]) >= 0) {
            at = afterSpace(nextLine(at));
        }
        return isObject(at);
    }

    private void refuseOtherKinds(Source source) {
        BinaryFiles.refuse(source, bytes, length);
        int first = afterSpace(0);
        if (first < length && bytes[first] == '[' && isObject(afterSpace(first + 1))) {
            throw Messages.failure(
                    source,
                    "this is a JSON array, and JSON Lines has one object on each line. Convert it, as with jq -c '.[]'.");
        }
    }

    private int index(long offset) {
        return (int) (offset - start);
    }

    private boolean isObject(int at) {
        int next = afterSpace(at + 1);
        return next < length && bytes[at] == '{' && (bytes[next] == '"' || bytes[next] == '}');
    }

    private boolean isBlank(int from, int to) {
        for (int at = from; at < to; at++) {
            if ((bytes[at] & 0xFF) > ' ' && ",;|\"".indexOf(bytes[at]) < 0) {
                return false;
            }
        }
        return true;
    }

    private int nextLine(int from) {
        int end = Bytes.indexOfEither(bytes, from, length, (byte) '\n', (byte) '\r');
        if (end < 0) {
            return length;
        }
        return bytes[end] == '\r' && end + 1 < length && bytes[end + 1] == '\n' ? end + 2 : end + 1;
    }

    private int afterSpace(int from) {
        int at = from;
        while (at < length && (bytes[at] & 0xFF) <= ' ') {
            at++;
        }
        return at;
    }

    /** Comments count only where a single line will do. */
    private boolean hasLines(int firstLine, int count) {
        int at = afterSpace(index(startOfLine(firstLine)));
        for (int found = 0; found < count && at < length; at = afterSpace(nextLine(at))) {
            found += count == 1 || bytes[at] != '#' ? 1 : 0;
        }
        return at < length;
    }
}
