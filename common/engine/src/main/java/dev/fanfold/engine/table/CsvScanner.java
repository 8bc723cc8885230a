package dev.fanfold.engine.table;

import static dev.fanfold.engine.table.Dialect.QUOTE;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Bytes;
import dev.fanfold.api.Text;
import dev.fanfold.api.Utf8;
import dev.fanfold.engine.input.DelimitedFormat;
import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Steps through the rows of a stream of CSV, passing over blank ones. It can be started any number of times. */
final class CsvScanner {
    private static final int BLOCK_BYTES = 128 << 10;

    /** Room for the line end that a last row may lack, and for reading a value a long at a time. */
    private static final int SLACK_BYTES = 32;

    private final CsvIndex index = new CsvIndex();
    private final Cell probe = new Cell();
    private byte[] buffer = new byte[BLOCK_BYTES + SLACK_BYTES];
    private @Nullable Source source;
    private InputStream in = InputStream.nullInputStream();
    private Dialect dialect = new Dialect((byte) ',', false);
    private int multiLineLimit;

    private long bufferOffset;
    private int capacity;
    private int filled;
    private int indexed;
    private boolean drained;

    private int[] fieldEnds = index.fieldEnds();
    private int rows;
    private int nextRow;
    private int firstField;
    private int endField;
    private boolean suspect;
    private boolean unclosed;

    /**
     * Returns the size over which a row may not hold line breaks. It is below the limit for other rows because it is
     * also how far {@link CsvBoundary} must look back in a file without quotes.
     */
    static int multiLineLimit(Source source) {
        return Math.max(Math.min(source.maxRecordBytes(), 64 << 10), source.maxRecordBytes() / 8);
    }

    /** Starts on a stream that begins with a row, at {@code offset} in the source. The caller closes the stream. */
    void start(Source source, InputStream in, long offset, Dialect dialect) {
        this.source = source;
        this.in = in;
        this.dialect = dialect;
        index.use(dialect);
        multiLineLimit = multiLineLimit(source);
        bufferOffset = offset;
        capacity = BLOCK_BYTES;
        filled = 0;
        indexed = 0;
        rows = 0;
        nextRow = 0;
        drained = false;
        unclosed = false;
    }

    /** Moves to the next row that is not blank, and returns whether there is one. */
    boolean next() throws IOException {
        while (nextRow < rows || nextBatch()) {
            firstField = endField;
            endField = index.rowEnd(nextRow++);
            int from = rowStart();
            int length = rowEnd() - from;
            if (length > multiLineLimit) {
                checkSize(from, from + length);
            }
            if (length > 0 && (startsWithText(from) || !isBlankFrom(0))) {
                return true;
            }
        }
        return false;
    }

    /** Returns the offset in the source of the current row. */
    long offset() {
        return bufferOffset + rowStart();
    }

    /** Returns the offset in the source of the current row's line end. */
    long endOffset() {
        return bufferOffset + rowEnd();
    }

    /** After the last row, returns the offset of one that the stream ended in while inside quotes, or -1. */
    long unclosedOffset() {
        return unclosed ? bufferOffset + indexed : -1;
    }

    int fieldCount() {
        return endField - firstField;
    }

    /** Points a cell at the value of one of the current row's fields. */
    void read(int field, Cell cell) {
        int from = fieldEnds[firstField + field] + 1;
        int to = fieldEnds[firstField + field + 1];
        if (buffer[from] == QUOTE || dialect.padded()) {
            readTrimmed(from, to, cell);
        } else {
            cell.set(buffer, from, to);
        }
    }

    /** Returns whether a field has a space before or after it. */
    boolean isPadded(int field) {
        int from = fieldEnds[firstField + field] + 1;
        int to = fieldEnds[firstField + field + 1];
        return from < to && (buffer[from] == ' ' || buffer[to - 1] == ' ');
    }

    /** Returns whether the current row holds nothing but white space from a field on. */
    boolean isBlankFrom(int first) {
        for (int field = first; field < fieldCount(); field++) {
            read(field, probe);
            Text value = probe.text();
            for (int i = 0; i < value.length(); i++) {
                if ((value.byteAt(i) & 0xFF) > ' ') {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the eight bytes from the current row's start, for a quick test of whether it may be a special one. */
    long firstBytes() {
        return Bytes.getLong(buffer, rowStart());
    }

    /** Returns why the current row cannot be read, or null. */
    @Nullable
    String flaw() {
        return suspect ? findFlaw() : null;
    }

    private int rowStart() {
        return fieldEnds[firstField] + 1;
    }

    private int rowEnd() {
        return fieldEnds[endField];
    }

    private boolean startsWithText(int from) {
        int first = buffer[buffer[from] == QUOTE ? from + 1 : from] & 0xFF;
        return first > QUOTE && first != dialect.delimiter();
    }

    private boolean nextBatch() throws IOException {
        nextRow = 0;
        endField = 0;
        while ((rows = index.scan(buffer, indexed, filled)) == 0) {
            if (index.fields() > CsvIndex.MAX_FIELDS) {
                throw failure(indexed, "the row has more than " + CsvIndex.MAX_FIELDS + " fields.");
            }
            checkSize(indexed, drained ? filled - 1 : filled);
            if (drained) {
                unclosed = indexed < filled;
                return false;
            }
            refill();
        }
        fieldEnds = index.fieldEnds();
        int end = fieldEnds[index.rowEnd(rows - 1)] + 1;
        suspect = index.isIrregular() || Utf8.firstInvalid(buffer, indexed, end) >= 0;
        indexed = end;
        return true;
    }

    private void refill() throws IOException {
        filled -= indexed;
        bufferOffset += indexed;
        System.arraycopy(buffer, indexed, buffer, 0, filled);
        indexed = 0;
        if (filled > capacity / 2) {
            long mostNeeded = Math.min(source().maxRecordBytes() + 1L, Integer.MAX_VALUE - 2L * SLACK_BYTES);
            capacity = (int) Math.max(capacity, Math.min(2L * capacity, mostNeeded));
            if (filled == capacity) {
                throw source().tooLong(bufferOffset);
            }
            if (buffer.length < capacity + SLACK_BYTES) {
                buffer = Arrays.copyOf(buffer, capacity + SLACK_BYTES);
            }
        }
        filled += in.readNBytes(buffer, filled, capacity - filled);
        drained = filled < capacity;
        if (drained && filled > 0) {
            buffer[filled++] = '\n';
        }
    }

    private void checkSize(int from, int to) {
        if (to - from > multiLineLimit && hasLineBreak(from, to)) {
            throw failure(
                    from,
                    "a quote in this row is still open at the end of the line, and the row then passes the limit of "
                            + multiLineLimit + " bytes for rows with line breaks. Close the quote, or raise"
                            + " --max-record-size, of which that limit is an eighth.");
        }
        if (to - from > source().maxRecordBytes()) {
            throw source().tooLong(bufferOffset + from);
        }
    }

    private BadInputException failure(int position, String cause) {
        return Messages.failure(source(), bufferOffset + position, cause);
    }

    private Source source() {
        return Objects.requireNonNull(source);
    }

    private void readTrimmed(int start, int end, Cell cell) {
        int from = afterPadding(start, end);
        int to = end;
        while (to > from && dialect.isPadding(buffer[to - 1])) {
            to--;
        }
        if (from == to || buffer[from] != QUOTE) {
            cell.set(buffer, from, to);
        } else if (nextQuote(from + 1) == to - 1) {
            cell.set(buffer, from + 1, to - 1);
        } else {
            int closing = closingQuote(from);
            if (hasText(closing + 1, to)) {
                // As in "Hello" she said: these quotes were never meant to wrap the field.
                cell.set(buffer, from, to);
            } else {
                unescape(from + 1, closing, cell);
            }
        }
    }

    private void unescape(int start, int to, Cell cell) {
        var value = cell.begin();
        int from = start;
        for (int quote; (quote = Bytes.indexOf(buffer, from, to, QUOTE)) >= 0; from = quote + 2) {
            value.append(buffer, from, quote + 1 - from);
        }
        value.append(buffer, from, to - from);
        cell.finish();
    }

    private int closingQuote(int opening) {
        int quote = nextQuote(opening + 1);
        while (buffer[quote + 1] == QUOTE) {
            quote = nextQuote(quote + 2);
        }
        return quote;
    }

    /** Searches inside a quoted value, which is sure to end in one. With no nearer bound, it reads only whole longs. */
    private int nextQuote(int from) {
        return Bytes.indexOf(buffer, from, buffer.length, QUOTE);
    }

    private int afterPadding(int start, int to) {
        int from = start;
        while (from < to && dialect.isPadding(buffer[from])) {
            from++;
        }
        return from;
    }

    private boolean hasText(int from, int to) {
        for (int i = from; i < to; i++) {
            if (buffer[i] != ' ') {
                return true;
            }
        }
        return false;
    }

    private boolean hasLineBreak(int from, int to) {
        return Bytes.indexOfEither(buffer, from, to, (byte) '\n', (byte) '\r') >= 0;
    }

    private @Nullable String findFlaw() {
        int invalid = Utf8.firstInvalid(buffer, rowStart(), rowEnd());
        if (invalid >= 0) {
            return DelimitedFormat.invalidUtf8(buffer[invalid]);
        }
        for (int field = firstField; field < endField; field++) {
            int to = fieldEnds[field + 1];
            int from = afterPadding(fieldEnds[field] + 1, to);
            if (buffer[from] == QUOTE && hasText(closingQuote(from) + 1, to) && hasLineBreak(from, to)) {
                return "a quote is not closed, and takes in the lines after it: " + Messages.quote(rowText());
            }
        }
        return null;
    }

    /** Returns the current row as the file has it. */
    Text rowText() {
        return new Text().set(buffer, rowStart(), rowEnd() - rowStart());
    }
}
