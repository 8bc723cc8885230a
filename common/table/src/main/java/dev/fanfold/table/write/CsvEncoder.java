package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.Arrays;
import java.util.List;

/** Writes rows as RFC 4180 has them. A null is nothing, and an empty text is {@code ""}. */
final class CsvEncoder implements RowEncoder {
    private static final byte QUOTE = '"';
    private static final byte BYTE_ORDER_MARK = (byte) 0xEF;

    private static final int LINE_BYTES = 4 << 10;

    /** So many bytes are copied for any short cell, which spares a branch on its length. */
    private static final int COPY_BYTES = 4 * Long.BYTES;

    /** Has -1 for each byte that a text needs care if it starts with. */
    private static final byte[] UNUSUAL_STARTS = new byte[256];

    static {
        for (int first = 0; first < UNUSUAL_STARTS.length; first++) {
            UNUSUAL_STARTS[first] =
                    (byte) ((byte) first == BYTE_ORDER_MARK || Formulas.mayStartWith((byte) first) ? -1 : 0);
        }
    }

    private final Shape shape;
    private final byte delimiter;

    /** A reader can tell the delimiter of a single column only by which ones are not in quotes. */
    private final boolean alone;

    private final Text cell = new Text();
    private final byte[] line = new byte[LINE_BYTES + 2 * COPY_BYTES];
    private Cells[] columns = {};

    /** Is negative for each row with a cell that its kind or its first byte keeps from simply being copied. */
    private int[] unusual = {};

    private static final class Cells {
        byte[] bytes = {};
        byte[] kinds = {};
        int[] starts = {};
        int[] ends = {};
    }

    CsvEncoder(Shape shape) {
        this.shape = shape;
        delimiter = shape.delimiter();
        alone = shape.fields().size() == 1;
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

    @Override
    public void start(List<Column> given) {
        if (columns.length != given.size()) {
            columns = new Cells[given.size()];
            Arrays.setAll(columns, column -> new Cells());
        }
        int rows = given.isEmpty() ? 0 : given.get(0).size();
        if (unusual.length < rows) {
            unusual = new int[2 * rows];
        }
        Arrays.fill(unusual, 0, rows, alone ? -1 : 0);
        for (int i = 0; i < columns.length; i++) {
            Cells cells = columns[i];
            cells.bytes = given.get(i).bytes();
            cells.kinds = given.get(i).kinds();
            cells.starts = given.get(i).starts();
            cells.ends = given.get(i).ends();
            markUnusual(cells, rows);
        }
    }

    /** Copies the cells as they are, and then checks the line as a whole, which is quicker than cell by cell. */
    @Override
    public void append(int row, TextBuilder out) {
        int length = columns.length == 0 || unusual[row] < 0 ? -1 : copyCells(row);
        if (length >= 0 && isPlain(length)) {
            out.append(line, 0, length);
            return;
        }
        for (int i = 0; i < columns.length; i++) {
            Cells cells = columns[i];
            if (i > 0) {
                out.appendByte(delimiter);
            }
            if (cells.kinds[row] > Column.NULL) {
                appendText(cell.set(cells.bytes, cells.starts[row], cells.ends[row] - cells.starts[row]), false, out);
            }
        }
    }

    private void markUnusual(Cells cells, int rows) {
        byte[] bytes = cells.bytes;
        for (int row = 0; row < rows; row++) {
            if (cells.kinds[row] == Column.TEXT) {
                int start = cells.starts[row];
                unusual[row] |= start == cells.ends[row] ? -1 : UNUSUAL_STARTS[bytes[start] & 0xFF];
            }
        }
    }

    /** Returns the line's length, or -1 if it is too long. */
    private int copyCells(int row) {
        byte[] bytes = line;
        int at = 0;
        for (Cells cells : columns) {
            byte[] source = cells.bytes;
            int start = cells.starts[row];
            int length = cells.ends[row] - start;
            if (length > LINE_BYTES - at) {
                return -1;
            }
            if (length <= COPY_BYTES && start <= source.length - COPY_BYTES) {
                for (int done = 0; done < COPY_BYTES; done += Long.BYTES) {
                    Bytes.setLong(bytes, at + done, Bytes.getLong(source, start + done));
                }
            } else {
                System.arraycopy(source, start, bytes, at, length);
            }
            at += length;
            bytes[at++] = delimiter;
        }
        return at - 1;
    }

    /** Returns whether the line has no byte that needs quotes, but for the delimiters between its cells. */
    private boolean isPlain(int length) {
        Bytes.setLong(line, length, Bytes.HIGH_BITS);
        long found = 0;
        int delimiters = 0;
        for (int at = 0; at < length; at += Long.BYTES) {
            long word = Bytes.getLong(line, at);
            found |= quotesAndBreaks(word);
            delimiters += Long.bitCount(Bytes.matches(word, delimiter));
        }
        return found == 0 && delimiters == columns.length - 1;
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
        for (int at = start; at < end; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at, end - at);
            found |= quotesAndBreaks(word) | Bytes.matches(word, delimiter);
        }
        return found != 0;
    }

    /** Returns 0 unless a word has a quote, or one of the bytes 8 to 15, such as a line end or a tab that is no delimiter. */
    private long quotesAndBreaks(long word) {
        long controls = Bytes.matches(word & ~(7 * Bytes.LOW_BITS), (byte) 8);
        return (controls & ~Bytes.matches(word, delimiter)) | Bytes.matches(word, QUOTE);
    }

    private static boolean isUsualDelimiter(byte value) {
        return value == ',' || value == ';' || value == '|' || value == '\t';
    }
}
