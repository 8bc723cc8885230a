package dev.fanfold.table.csv;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Column;

/** Some of the rows that a {@link CsvScanner} has indexed, to be read a column at a time before it moves on. */
public final class CsvRows {
    int count;
    int[] firstFields = {};
    int[] widths = {};

    /** No row has fewer fields. */
    int narrowest;

    private final boolean quotesHeader;
    private final CsvFields fields = new CsvFields();
    private final Cell cell = new Cell();
    private byte[] bytes = {};
    private int[] fieldEnds = {};
    private long bytesOffset;
    private boolean trims;
    private boolean quoted;
    private byte[] copy = {};
    private boolean copied;

    /** In a file whose header is in quotes, a row that has all its fields in quotes has no other way to write a null. */
    public CsvRows(boolean quotesHeader) {
        this.quotesHeader = quotesHeader;
    }

    void start(
            byte[] buffer,
            long bufferOffset,
            int[] ends,
            Dialect dialect,
            boolean trimming,
            boolean hasQuotes,
            int most) {
        quoted = hasQuotes;
        narrowest = Integer.MAX_VALUE;
        bytes = buffer;
        bytesOffset = bufferOffset;
        fieldEnds = ends;
        trims = trimming;
        fields.use(buffer, dialect);
        count = 0;
        copied = false;
        if (firstFields.length < most) {
            firstFields = new int[2 * most];
            widths = new int[2 * most];
        }
    }

    public int count() {
        return count;
    }

    public long offset(int row) {
        return bytesOffset + fieldEnds[firstFields[row]] + 1;
    }

    /** Returns the most fields that any of some rows has. */
    public int widest(int[] rows, int size) {
        int widest = 0;
        for (int i = 0; i < size; i++) {
            widest = Math.max(widest, widths[rows[i]]);
        }
        return widest;
    }

    /** Points a text at a row without its line end, and returns whether the row has so many fields. */
    public boolean raw(int row, int width, Text into) {
        int start = fieldEnds[firstFields[row]] + 1;
        into.set(bytes, start, fieldEnds[firstFields[row] + widths[row]] - start);
        return widths[row] == width;
    }

    /** Fills a column with one field of some rows. An empty field is null, unless it is in quotes. */
    public void load(int field, int[] rows, Column into) {
        into.borrow(bytes);
        if (field < narrowest) {
            locate(field, rows, into);
        } else {
            locateWherePresent(field, rows, into);
        }
        int first = quoted || trims ? nextWrapped(0, into) : into.size();
        if (first == into.size()) {
            into.promiseSingleLines();
        }
        for (int i = first; i < into.size(); i = nextWrapped(i + 1, into)) {
            Text value = unwrap(into.starts()[i], into.ends()[i]);
            into.kinds()[i] = value.isEmpty() ? kindOfEmpty(rows[i], into.starts()[i], into.ends()[i]) : Column.TEXT;
            // What is left of a value without its escapes is shorter, so it fits a copy of the row in the same place.
            if (value.array() != bytes) {
                System.arraycopy(value.array(), value.offset(), writable(into), into.starts()[i], value.length());
            } else {
                into.starts()[i] = value.offset();
            }
            into.ends()[i] = into.starts()[i] + value.length();
        }
    }

    /** Sets a field that every row has, as it is written. */
    private void locate(int field, int[] rows, Column into) {
        byte[] kinds = into.kinds();
        int[] starts = into.starts();
        int[] ends = into.ends();
        int size = into.size();
        for (int i = 0; i < size; i++) {
            int at = firstFields[rows[i]] + field;
            int from = fieldEnds[at] + 1;
            int to = fieldEnds[at + 1];
            starts[i] = from;
            ends[i] = to;
            kinds[i] = (byte) (Column.NULL + ((from - to) >>> 31));
        }
    }

    private void locateWherePresent(int field, int[] rows, Column into) {
        for (int i = 0; i < into.size(); i++) {
            int at = firstFields[rows[i]] + field;
            boolean present = field < widths[rows[i]];
            into.starts()[i] = present ? fieldEnds[at] + 1 : 0;
            into.ends()[i] = present ? fieldEnds[at + 1] : 0;
            into.kinds()[i] = into.starts()[i] < into.ends()[i] ? Column.TEXT : Column.NULL;
        }
    }

    /** Returns the next place whose field may have quotes or padding around it, or the column's size. */
    private int nextWrapped(int first, Column column) {
        int[] starts = column.starts();
        int size = column.size();
        for (int i = first; i < size; i++) {
            if ((bytes[starts[i]] == Dialect.QUOTE || trims) && starts[i] < column.ends()[i]) {
                return i;
            }
        }
        return size;
    }

    /** Makes a column borrow a copy of the rows, which all columns share, since raw rows must stay as they are. */
    private byte[] writable(Column into) {
        if (!copied) {
            int start = fieldEnds[firstFields[0]] + 1;
            copy = copy.length < bytes.length ? new byte[bytes.length] : copy;
            System.arraycopy(bytes, start, copy, start, fieldEnds[firstFields[count - 1] + widths[count - 1]] - start);
            copied = true;
        }
        into.borrow(copy);
        return copy;
    }

    private Text unwrap(int from, int to) {
        fields.read(from, to, cell);
        return cell.text();
    }

    private byte kindOfEmpty(int row, int from, int to) {
        boolean allQuoted = quotesHeader;
        for (int field = firstFields[row]; allQuoted && field < firstFields[row] + widths[row]; field++) {
            allQuoted = bytes[fieldEnds[field] + 1] == Dialect.QUOTE;
        }
        return allQuoted || Bytes.indexOf(bytes, from, to, Dialect.QUOTE) < 0 ? Column.NULL : Column.TEXT;
    }
}
