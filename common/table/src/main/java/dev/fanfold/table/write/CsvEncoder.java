package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.List;

/** Writes rows as RFC 4180 has them. A null is nothing, and an empty text is {@code ""}. */
final class CsvEncoder implements RowEncoder {
    private static final byte QUOTE = '"';
    private static final byte BYTE_ORDER_MARK = (byte) 0xEF;

    private final Shape shape;
    private final byte delimiter;

    /** A reader can tell the delimiter of a single column only by which ones are not in quotes. */
    private final boolean alone;

    private final boolean numbersAreSafe;
    private final Text cell = new Text();
    private Column[] columns = {};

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

    @Override
    public void start(List<Column> given) {
        columns = given.toArray(columns.length == given.size() ? columns : new Column[0]);
    }

    @Override
    public void append(int row, TextBuilder out) {
        for (int i = 0; i < columns.length; i++) {
            if (i > 0) {
                out.appendByte(delimiter);
            }
            byte kind = columns[i].kinds()[row];
            if (kind == Column.NUMBER && numbersAreSafe) {
                out.append(columns[i].get(row, cell));
            } else if (kind > Column.NULL || alone) {
                appendText(columns[i].get(row, cell), false, out);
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
        if (!forceQuotes && !needsQuotes(text)) {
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

    private boolean needsQuotes(Text text) {
        byte[] bytes = text.array();
        int end = text.offset() + text.length();
        if (text.isEmpty() || bytes[text.offset()] == BYTE_ORDER_MARK) {
            return true;
        }
        for (int at = text.offset(); at < end && alone; at++) {
            if (isUsualDelimiter(bytes[at])) {
                return true;
            }
        }
        for (int at = text.offset(); at < end; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at, end - at);
            // The tab and both line ends are among the bytes from 8 to 15.
            if ((Bytes.matches(word & 0xF8 * Bytes.LOW_BITS, (byte) 8)
                            | Bytes.matches(word, QUOTE)
                            | Bytes.matches(word, delimiter))
                    != 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean isUsualDelimiter(byte value) {
        return value == ',' || value == ';' || value == '|' || value == '\t';
    }
}
