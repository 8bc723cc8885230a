package dev.fanfold.table.write;

import java.util.Arrays;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.List;

/** Writes rows as RFC 4180 has them. A null is nothing, and an empty text is {@code ""}. */
final class CsvEncoder implements RowEncoder {
    private static final byte QUOTE = '"';
    private static final byte BYTE_ORDER_MARK = (byte) 0xEF;

    private static final int LINE_BYTES = 4 << 10;

    private final Shape shape;
    private final byte delimiter;

    /** A reader can tell the delimiter of a single column only by which ones are not in quotes. */
    private final boolean alone;

    private final boolean numbersAreSafe;
    private final Text cell = new Text();
    private final byte[] line = new byte[LINE_BYTES];
    private Cells[] columns = {};

    /** The bytes of each row with a delimiter after every cell, or less than 0 if one is not plain. */
    private int[] lengths = {};

    private final class Cells {
        byte[] bytes = {};
        int[] starts = {};
        int[] ends = {};
        boolean[] plain = {};

        void use(Column column, int rows) {
            bytes = column.bytes();
            starts = column.starts();
            ends = column.ends();
            plain = plain.length < rows ? new boolean[2 * rows] : plain;
            byte[] kinds = column.kinds();
            for (int row = 0; row < rows; row++) {
                int start = starts[row];
                int end = ends[row];
                plain[row] = kinds[row] <= Column.NULL
                        ? !alone
                        : (kinds[row] == Column.NUMBER && numbersAreSafe) || !(needsQuotes(bytes, start, end) || Formulas.mayStartWith(bytes[start]));
                lengths[row] = plain[row] && lengths[row] >= 0 ? lengths[row] + end - start : -1;
            }
        }
    }

    CsvEncoder(Shape shape) {
        this.shape = shape;
        delimiter = shape.delimiter();
        alone = shape.fields().size() == 1;
        numbersAreSafe = isUsualDelimiter(delimiter);
    }

    String header() {
        TextBuilder line = new TextBuilder();
        for (int i = 0; i < shape.fields().size(); i++) {
            String name = shape.fields().get(i).name();
            boolean misleads = !name.equals(name.strip()) || (i == 0 && (name.startsWith("#") || name.startsWith("{")));
            appendText(Text.of(name), misleads, i == 0 ? line : line.appendByte(delimiter));
        }
        return line.toString();
    }

    /** Finds the cells that cannot simply be copied, a column at a time. */
    @Override
    public void start(List<Column> given) {
        if (columns.length != given.size()) {
            columns = new Cells[given.size()];
            Arrays.setAll(columns, column -> new Cells());
        }
        int rows = given.isEmpty() ? 0 : given.get(0).size();
        if (lengths.length < rows) {
            lengths = new int[2 * rows];
        }
        Arrays.fill(lengths, 0, rows, columns.length);
        for (int i = 0; i < columns.length; i++) {
            columns[i].use(given.get(i), rows);
        }
    }

    @Override
    public void append(int row, TextBuilder out) {
        if (columns.length == 0 || lengths[row] < 0 || lengths[row] > line.length - 2 * Long.BYTES) {
            appendWithCare(row, out);
            return;
        }
        byte[] bytes = line;
        int at = 0;
        for (Cells column : columns) {
            int start = column.starts[row];
            int length = column.ends[row] - start;
            Bytes.copyLoosely(column.bytes, start, bytes, at, length);
            at += length;
            bytes[at++] = delimiter;
        }
        out.append(bytes, 0, at - 1);
    }

    private void appendWithCare(int row, TextBuilder out) {
        for (int i = 0; i < columns.length; i++) {
            Cells column = columns[i];
            if (i > 0) {
                out.appendByte(delimiter);
            }
            cell.set(column.bytes, column.starts[row], column.ends[row] - column.starts[row]);
            if (column.plain[row]) {
                out.append(cell);
            } else {
                appendText(cell, false, out);
            }
        }
    }

    @Override
    public void join(Text left, Text right, TextBuilder out) {
        out.append(left).appendByte(delimiter).append(right);
    }

    private void appendText(Text text, boolean forceQuotes, TextBuilder out) {
        boolean guard = false;
        if (Formulas.wouldRun(text)) {
            shape.formulas().increment();
            guard = shape.guardsFormulas();
        }
        if (!forceQuotes && !needsQuotes(text.array(), text.offset(), text.offset() + text.length())) {
            (guard ? out.appendByte('\'') : out).append(text);
            return;
        }
        out.appendByte(QUOTE);
        if (guard) {
            out.appendByte('\'');
        }
        int from = 0;
        for (int quote; (quote = text.indexOf(QUOTE, from)) >= 0; from = quote + 1) {
            out.append(text.array(), text.offset() + from, quote + 1 - from).appendByte(QUOTE);
        }
        out.append(text.array(), text.offset() + from, text.length() - from).appendByte(QUOTE);
    }

    private boolean needsQuotes(byte[] bytes, int start, int end) {
        if (start == end || bytes[start] == BYTE_ORDER_MARK) {
            return true;
        }
        for (int at = start; alone && at < end; at++) {
            if (isUsualDelimiter(bytes[at])) {
                return true;
            }
        }
        long found = 0;
        int at = start;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            found |= special(Bytes.getLong(bytes, at));
        }
        return ((found | special(Bytes.getLong(bytes, at, end - at))) & Bytes.HIGH_BITS) != 0;
    }

    /** Sets a byte's high bit if the word has a quote, the delimiter, or one of the bytes 8 to 15, such as a tab or a line end. */
    private long special(long word) {
        long control = (word & 0xF8 * Bytes.LOW_BITS) ^ 8 * Bytes.LOW_BITS;
        long quote = word ^ QUOTE * Bytes.LOW_BITS;
        long between = word ^ delimiter * Bytes.LOW_BITS;
        return ((control - Bytes.LOW_BITS) | (quote - Bytes.LOW_BITS) | (between - Bytes.LOW_BITS)) & ~word;
    }

    private static boolean isUsualDelimiter(byte value) {
        return value == ',' || value == ';' || value == '|' || value == '\t';
    }
}
