package dev.fanfold.table.csv;

import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Source;
import java.io.IOException;
import java.io.InputStream;

/**
 * Finds a row's start in the middle of a CSV file without reading all that comes before.
 *
 * <p>Any line starts either a row or inside a quoted value. Both readings are followed from a line some way back, and
 * the first quote with text beside it nearly always brings them to the same state. If they still differ at the
 * position, the search starts again from further back, until one reading is ruled out or the first row is reached.
 */
public final class CsvBoundary {
    private static final int FIRST_LOOK_BACK_BYTES = 2 << 10;

    private enum State {
        FIELD_START,
        UNQUOTED,
        QUOTED,
        /** After a quote inside a quoted value, which closes it unless another follows. */
        CLOSED
    }

    private final byte[] buffer = new byte[64 << 10];
    private final Source source;
    private final Dialect dialect;
    private final long firstRow;

    public CsvBoundary(Source source, Dialect dialect, long firstRow) {
        this.source = source;
        this.dialect = dialect;
        this.firstRow = firstRow;
    }

    /**
     * Returns the first start of a row at or after a position. Near a row that is over the size limit it returns the
     * source's end, which leaves the failure to the task that knows where that row starts.
     */
    public long atOrAfter(long position) throws IOException {
        if (position <= firstRow) {
            return firstRow;
        }
        long last = position - 1;
        if (dialect.quote() == Dialect.NONE) {
            return nextRow(last, new Reading(State.FIELD_START));
        }
        long limit = CsvScanner.multiLineLimit(source);
        for (long back = Math.min(FIRST_LOOK_BACK_BYTES, limit / 4 + 1); ; back = further(back, limit)) {
            Reading outside = new Reading(State.FIELD_START);
            Reading inside = new Reading(State.QUOTED);
            if (last - back <= firstRow) {
                follow(firstRow, last, outside, inside);
                return nextRow(last, outside);
            }
            long line = nextLine(last - back, last);
            if (line < 0) {
                if (back > source.maxRecordBytes()) {
                    return source.end();
                }
                continue;
            }
            follow(line, last, outside, inside);
            if (outside.state == inside.state) {
                return nextRow(last, outside);
            }
            if (last - line > limit) {
                // No value is that long, and no file that can be read has all its quotes the wrong way round.
                if (!inside.leftQuotes || (inside.strayed && !outside.strayed)) {
                    return nextRow(last, outside);
                }
                if (outside.strayed && !inside.strayed) {
                    return nextRow(last, inside);
                }
            }
        }
    }

    private static long further(long back, long limit) {
        return back < limit ? Math.min(32 * back, limit + limit / 16 + 1) : 2 * back;
    }

    private long nextLine(long from, long to) throws IOException {
        try (InputStream in = source.open(from, to)) {
            long offset = from;
            for (int count; (count = in.readNBytes(buffer, 0, FIRST_LOOK_BACK_BYTES)) > 0; offset += count) {
                int end = Bytes.indexOfEither(buffer, 0, count, (byte) '\n', (byte) '\r');
                if (end >= 0) {
                    return offset + end + 1;
                }
            }
        }
        return -1;
    }

    private void follow(long from, long to, Reading one, Reading other) throws IOException {
        try (InputStream in = source.open(from, to)) {
            for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                int start = 0;
                for (int quote; (quote = Bytes.indexOf(buffer, start, count, QUOTE)) >= 0; start = quote + 1) {
                    one.text(start, quote);
                    one.quote();
                    other.text(start, quote);
                    other.quote();
                }
                one.text(start, count);
                other.text(start, count);
            }
        }
    }

    private long nextRow(long from, Reading reading) throws IOException {
        try (InputStream in = source.open(from, Math.min(source.end(), from + source.maxRecordBytes() + 1))) {
            long offset = from;
            for (int count; (count = in.readNBytes(buffer, 0, FIRST_LOOK_BACK_BYTES)) > 0; offset += count) {
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == dialect.quote()) {
                        reading.quote();
                    } else if (reading.state != State.QUOTED && Dialect.isLineEnd(buffer[i])) {
                        return offset + i + (buffer[i] == '\r' && isLineFeed(offset + i + 1) ? 2 : 1);
                    } else {
                        reading.text(i, i + 1);
                    }
                }
            }
        }
        return source.end();
    }

    /** A task that began between CR and LF would count a blank row. */
    private boolean isLineFeed(long offset) throws IOException {
        try (InputStream in = source.open(offset, offset + 1)) {
            return in.read() == '\n';
        }
    }

    /** One way to read the quotes. */
    private final class Reading {
        State state;

        /** Whether any quoted value has ended. */
        boolean leftQuotes;

        /** Whether text has followed a closing quote. */
        boolean strayed;

        /** Whether an escape makes text of the next byte. */
        boolean escaped;

        Reading(State state) {
            this.state = state;
        }

        void quote() {
            if (escaped) {
                escaped = false;
                return;
            }
            state = switch (state) {
                case FIELD_START, CLOSED -> State.QUOTED;
                case QUOTED -> State.CLOSED;
                case UNQUOTED -> State.UNQUOTED;
            };
        }

        /** Passes bytes that hold no quote, of which only the last that is no lead-in decides the state. */
        void text(int from, int to) {
            int escapes = dialect.escapesBefore(buffer, from, to);
            escaped = (escapes % 2 != 0) ^ (escaped && escapes == to - from);
            if (state == State.QUOTED || from == to) {
                return;
            }
            if (state == State.CLOSED) {
                leftQuotes = true;
                strayed |= !dialect.endsField(buffer[from]) && buffer[from] != ' ';
                state = State.UNQUOTED;
            }
            int last = to - 1;
            while (last >= from && dialect.isLeadIn(buffer[last])) {
                last--;
            }
            if (last >= from) {
                state = dialect.endsField(buffer[last]) ? State.FIELD_START : State.UNQUOTED;
            }
        }
    }
}
