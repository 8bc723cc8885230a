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

    private final CsvFields fields = new CsvFields();
    private final Cell cell = new Cell();
    private byte[] bytes = {};
    private int[] fieldEnds = {};
    private long bytesOffset;
    private boolean trims;

    public CsvRows() {}

    void start(byte[] buffer, long bufferOffset, int[] ends, Dialect dialect, boolean trimming, int most) {
        bytes = buffer;
        bytesOffset = bufferOffset;
        fieldEnds = ends;
        trims = trimming;
        fields.use(buffer, dialect);
        count = 0;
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
        byte[] kinds = into.kinds();
        int[] starts = into.starts();
        int[] ends = into.ends();
        int size = into.size();
        for (int i = 0; i < size; i++) {
            int row = rows[i];
            int at = firstFields[row] + (field < widths[row] ? field : 0);
            int from = fieldEnds[at] + 1;
            int to = field < widths[row] ? fieldEnds[at + 1] : from;
            kinds[i] = from < to ? Column.TEXT : Column.NULL;
            if (from < to && (bytes[from] == Dialect.QUOTE || trims)) {
                Text value = unwrap(from, to);
                if (value.array() != bytes) {
                    copyFrom(i, field, rows, into);
                    return;
                }
                kinds[i] = kindOf(value, from, to);
                from = value.offset();
                to = from + value.length();
            }
            starts[i] = from;
            ends[i] = to;
        }
    }

    /** Goes on after a value with escapes, which the file's bytes cannot stand for. */
    private void copyFrom(int first, int field, int[] rows, Column into) {
        into.own(first);
        for (int i = first; i < into.size(); i++) {
            int at = firstFields[rows[i]] + field;
            if (field >= widths[rows[i]]) {
                into.end(i, Column.NULL);
            } else {
                Text value = unwrap(fieldEnds[at] + 1, fieldEnds[at + 1]);
                into.builder().append(value);
                into.end(i, kindOf(value, fieldEnds[at] + 1, fieldEnds[at + 1]));
            }
        }
    }

    private Text unwrap(int from, int to) {
        fields.read(from, to, cell);
        return cell.text();
    }

    private byte kindOf(Text value, int from, int to) {
        return !value.isEmpty() || Bytes.indexOf(bytes, from, to, Dialect.QUOTE) >= 0 ? Column.TEXT : Column.NULL;
    }
}
