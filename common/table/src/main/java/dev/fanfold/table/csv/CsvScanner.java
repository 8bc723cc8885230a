package dev.fanfold.table.csv;

import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Steps through the rows of a stream of CSV, counting blank ones. It can be started any number of times. */
public final class CsvScanner {
    private final CsvInput input = new CsvInput();
    private final CsvIndex index = new CsvIndex();
    private final CsvFields values = new CsvFields();
    private final Cell probe = new Cell();
    private byte[] buffer = input.bytes;
    private Dialect dialect = Dialect.COMMAS;
    private RowWatch watch = new RowWatch();
    private int multiLineLimit;
    private boolean oneColumn;
    private int tailIndex;
    private int indexed;

    private int[] fieldEnds = index.fieldEnds();
    private int rows;
    private int nextRow;
    private int firstField;
    private int endField;
    private boolean suspect;
    private boolean watched;
    private boolean trims;
    private boolean unclosed;
    private boolean pausedAtMark;
    private boolean keepsBlankRows;
    private long markedOffset;
    private long blankRows;

    /**
     * Returns the size over which a row may not hold line breaks. It is below the limit for other rows because it is
     * also how far {@link CsvBoundary} must look back in a file without quotes.
     */
    static int multiLineLimit(Source source) {
        return Math.max(Math.min(source.maxRecordBytes(), 64 << 10), source.maxRecordBytes() / 8);
    }

    /** Starts on a stream that begins with a row, at {@code offset} in the source. The caller closes the stream. */
    public void start(Source source, InputStream in, long offset, Dialect dialect) {
        this.dialect = dialect;
        input.start(source, in, offset);
        index.use(dialect);
        watch = new RowWatch();
        multiLineLimit = multiLineLimit(source);
        indexed = 0;
        rows = 0;
        nextRow = 0;
        unclosed = false;
        pausedAtMark = false;
        keepsBlankRows = false;
        oneColumn = false;
        markedOffset = -1;
        blankRows = 0;
    }

    /** As the other start, below the header. In a table of one column, {@code ""} is a value and no blank row. */
    public void start(Source source, InputStream in, long offset, Dialect dialect, int columns) {
        start(source, in, offset, dialect);
        oneColumn = columns == 1;
    }

    /** Returns what {@link #isWatched} says yes for, until the next start. */
    public RowWatch watch() {
        return watch;
    }

    public boolean isInTail() {
        return rowEnd() >= tailIndex;
    }

    /** Returns whether the current row, or one near it, has a flaw or is of a kind that is watched for. */
    public boolean isWatched() {
        return watched || watch.wantsEveryRow();
    }

    /** Moves to the next row that is not blank, and returns whether there is one. */
    public boolean next() throws IOException {
        while (!nextInBatch()) {
            if (!nextBatch()) {
                return false;
            }
        }
        return true;
    }

    /** As {@link #next}, as far as the rows before it stay readable. */
    public boolean nextInBatch() {
        while (nextRow < rows) {
            int from = fieldEnds[endField] + 1;
            // Taking a byte order mark off a row moves the end of the row before it.
            pausedAtMark = !pausedAtMark && Dialect.startsWithMark(buffer, from);
            if (pausedAtMark) {
                return false;
            }
            firstField = endField;
            endField = index.rowEnd(nextRow++);
            int length = rowEnd() - from;
            if (length > multiLineLimit) {
                checkSize(from, from + length);
            }
            if (length == 0) {
                boolean endsCrLf = buffer[from] == '\n' && (from == 0 ? input.before : buffer[from - 1]) == '\r';
                if (!endsCrLf && keepsBlankRows && oneColumn) {
                    return true;
                }
                blankRows += endsCrLf ? 0 : 1;
            } else if (startsWithText(from) || hasValue()) {
                watched |= from + length >= tailIndex;
                return true;
            }
        }
        return false;
    }

    public void startListing(CsvRows into) {
        into.start(buffer, input.offset, fieldEnds, dialect, trims, index.hasQuotes(), rows);
    }

    public void listRow(CsvRows into) {
        into.firstFields[into.count] = firstField;
        into.widths[into.count++] = fieldCount();
        into.narrowest = Math.min(into.narrowest, fieldCount());
    }

    /** Lists and passes the next rows for as long as they have a width, are not watched, and start with neither # nor a word. The index takes the LF of a CRLF for an empty row. */
    public void listPlainRows(CsvRows into, int width, long word, long wordMask) {
        int[] ends = fieldEnds;
        if (isWatched() || rows == 0 || indexed > tailIndex || indexed - ends[0] > multiLineLimit) {
            return;
        }
        byte[] bytes = buffer;
        int[] rowEnds = index.rowEnds();
        int[] firstFields = into.firstFields;
        int delimiter = dialect.delimiter();
        int row = nextRow;
        int first = endField;
        int count = into.count;
        for (int last = rows; row < last; row++) {
            int from = ends[first] + 1;
            int end = rowEnds[row];
            long start = Bytes.getLong(bytes, from);
            int lead = (int) start & 0xFF;
            if (end - first == width
                    && (start & wordMask) != word
                    && (lead > '#' ? lead != delimiter && lead != 0xEF : lead == QUOTE && startsWithText(from))) {
                firstFields[count++] = first;
            } else if (lead != '\n' || from == 0 || bytes[from - 1] != '\r') {
                break;
            }
            first = end;
        }
        Arrays.fill(into.widths, into.count, count, width);
        into.narrowest = Math.min(into.narrowest, width);
        nextRow = row;
        endField = first;
        into.count = count;
    }

    /** Says whether a row of only separators and white space is a row like any other, as is an empty line in one column. */
    public void keepBlankRows(boolean keep) {
        keepsBlankRows = keep;
    }

    /** Returns how many blank rows have been passed since the start. */
    public long blankRows() {
        return blankRows;
    }

    /** Returns the offset in the source of the current row. */
    public long offset() {
        return input.offset + rowStart();
    }

    /** Returns the offset in the source of the current row's line end. */
    public long endOffset() {
        return input.offset + rowEnd();
    }

    /** After the last row, returns the offset of one that the stream ended in while inside quotes, or -1. */
    public long unclosedOffset() {
        return unclosed ? input.offset + indexed : -1;
    }

    public int fieldCount() {
        return endField - firstField;
    }

    /** Points a cell at the value of one of the current row's fields. */
    public void read(int field, Cell cell) {
        int from = fieldEnds[firstField + field] + 1;
        int to = fieldEnds[firstField + field + 1];
        if (buffer[from] == QUOTE || trims) {
            values.read(from, to, cell);
        } else {
            cell.set(buffer, from, to);
        }
    }

    /** Returns whether a field has a space before or after it. */
    public boolean isPadded(int field) {
        int from = fieldEnds[firstField + field] + 1;
        int to = fieldEnds[firstField + field + 1];
        return from < to && (buffer[from] == ' ' || buffer[to - 1] == ' ');
    }

    /** Returns whether the current row holds nothing but white space from a field on. */
    public boolean isBlankFrom(int first) {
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
    public long firstBytes() {
        return Bytes.getLong(buffer, rowStart());
    }

    /** Returns why the current row cannot be read, or null. */
    @Nullable
    public String flaw() {
        return suspect ? findFlaw() : null;
    }

    /** Returns whether the current row had a byte order mark before it. */
    public boolean isMarked() {
        return offset() == markedOffset;
    }

    /** Returns whether the current row is written just so. */
    public boolean is(Text text) {
        return Arrays.equals(buffer, rowStart(), rowEnd(), text.array(), text.offset(), text.offset() + text.length());
    }

    public boolean spansLines() {
        return index.hasQuotedSeparators() && values.hasLineBreak(rowStart(), rowEnd());
    }

    public boolean mayHold(RowWatch.Labels wanted, int field) {
        return wanted.mayBeIn(buffer, fieldEnds[firstField + field] + 1, fieldEnds[firstField + field + 1]);
    }

    /** Returns whether a field is a value on one line with quotes around it. */
    public boolean hasWrappedValue() {
        for (int field = firstField; field < endField; field++) {
            if (values.isWrapped(fieldEnds[field] + 1, fieldEnds[field + 1])) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether text follows a closing quote that a backslash may have been meant to escape. */
    public boolean hasStrayEscape() {
        for (int field = firstField; suspect && field < endField; field++) {
            if (values.hasStrayEscape(fieldEnds[field] + 1, fieldEnds[field + 1])) {
                return true;
            }
        }
        return false;
    }

    /** Returns a sentence on the option that would read the current row's quotes in another way, or nothing. */
    public String quoteAdvice() {
        return values.quoteAdvice(rowStart(), rowEnd());
    }

    private int rowStart() {
        return fieldEnds[firstField] + 1;
    }

    private int rowEnd() {
        return fieldEnds[endField];
    }

    private boolean startsWithText(int from) {
        int first = buffer[buffer[from] == QUOTE ? from + 1 : from] & 0xFF;
        return first > QUOTE && first != dialect.delimiter() && first != 0xEF;
    }

    /** Takes a byte order mark off the current row, and counts the row if it is blank. */
    private boolean hasValue() {
        if (Dialect.startsWithMark(buffer, rowStart())) {
            fieldEnds[firstField] += Dialect.MARK_BYTES;
            markedOffset = offset();
        }
        boolean blank =
                !keepsBlankRows && isBlankFrom(0) && !(oneColumn && fieldCount() == 1 && buffer[rowStart()] == QUOTE);
        blankRows += blank ? 1 : 0;
        return !blank;
    }

    /** Moves on once {@link #nextInBatch} has said no, and returns whether there are more rows. */
    public boolean nextBatch() throws IOException {
        if (nextRow < rows) {
            return true;
        }
        nextRow = 0;
        endField = 0;
        while ((rows = index.scan(buffer, indexed, input.filled)) == 0) {
            if (index.fields() > CsvIndex.MAX_FIELDS) {
                throw failure(indexed, "the row has more than " + CsvIndex.MAX_FIELDS + " fields.");
            }
            checkSize(indexed, input.drained ? input.filled - 1 : input.filled);
            if (input.drained) {
                unclosed = indexed < input.filled;
                return false;
            }
            input.refill(indexed);
            indexed = 0;
            buffer = input.bytes;
            values.use(buffer, dialect);
        }
        fieldEnds = index.fieldEnds();
        int end = fieldEnds[index.rowEnd(rows - 1)] + 1;
        suspect = index.isIrregular() || Utf8.firstInvalid(buffer, indexed, end) >= 0;
        watched = suspect || watch.wantsAny(input, indexed, end, index);
        tailIndex = watch.tailIndex(input);
        trims = dialect.padded() || index.hasLeadIn();
        indexed = end;
        return true;
    }

    private void checkSize(int from, int to) {
        if (to - from > multiLineLimit && values.hasLineBreak(from, to)) {
            throw failure(
                    from,
                    "a quote in this row is still open at the end of the line, and the row then passes the limit of "
                            + multiLineLimit + " bytes for rows with line breaks. Close the quote, or raise"
                            + " --max-record-size, of which that limit is an eighth." + values.quoteAdvice(from, to));
        }
        if (to - from > input.source().maxRecordBytes()) {
            throw input.source().tooLong(input.offset + from);
        }
    }

    private BadInputException failure(int position, String cause) {
        return Messages.failure(input.source(), input.offset + position, cause);
    }

    private @Nullable String findFlaw() {
        int invalid = Utf8.firstInvalid(buffer, rowStart(), rowEnd());
        if (invalid >= 0) {
            return Utf8.describeInvalid(buffer[invalid]);
        }
        for (int field = firstField; field < endField; field++) {
            if (values.runsAway(fieldEnds[field] + 1, fieldEnds[field + 1])) {
                return "a quote is not closed, and takes in the lines after it: " + Messages.quote(rowText()) + "."
                        + quoteAdvice();
            }
        }
        return null;
    }

    /** Returns the current row as the file has it. */
    public Text rowText() {
        return new Text().set(buffer, rowStart(), rowEnd() - rowStart());
    }
}
