package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as RFC 4180 has them. A null is nothing, and an empty text is {@code ""}. */
final class CsvEncoder implements RowEncoder {
    static final byte QUOTE = '"';
    static final byte BYTE_ORDER_MARK = (byte) 0xEF;

    private final Shape shape;
    private final byte delimiter;

    /** A reader can tell the delimiter of a single column only by which ones are not in quotes. */
    private final boolean alone;

    private final Text cell = new Text();
    private final List<Column> columns = new ArrayList<>();
    private @Nullable PlainLines plain;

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
        columns.clear();
        columns.addAll(given);
        if (!alone) {
            plain = plain != null ? plain : new PlainLines(delimiter);
            plain.start(columns);
        }
    }

    @Override
    public void append(int row, TextBuilder out) {
        if (plain != null && plain.tryAppend(row, out)) {
            return;
        }
        for (int i = 0; i < columns.size(); i++) {
            if (i > 0) {
                out.appendByte(delimiter);
            }
            if (!columns.get(i).isNull(row)) {
                appendText(columns.get(i).get(row, cell), false, out);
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
