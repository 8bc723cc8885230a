package dev.fanfold.table.csv;

import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;

/** Reads the quotes, escapes and padding of fields whose ends a {@link CsvIndex} has found. */
final class CsvFields {
    private byte[] bytes = {};
    private Dialect dialect = Dialect.COMMAS;

    void use(byte[] bytes, Dialect dialect) {
        this.bytes = bytes;
        this.dialect = dialect;
    }

    void read(int start, int end, Cell cell) {
        int opening = openingQuote(start, end);
        if (opening >= 0) {
            if (nextQuote(opening + 1) == end - 1 && dialect.escape() == Dialect.NONE) {
                cell.set(bytes, opening + 1, end - 1);
                return;
            }
            int closing = closingQuote(opening);
            // With text after them, as in "Hello" she said, these quotes were never meant to wrap the field.
            if (!hasText(closing + 1, end)) {
                unescape(opening + 1, closing, cell);
                return;
            }
        }
        int from = start;
        int to = end;
        while (from < to && dialect.isPadding(bytes[from])) {
            from++;
        }
        while (to > from && dialect.isPadding(bytes[to - 1])) {
            to--;
        }
        cell.set(bytes, from, to);
    }

    /** Returns whether a field is a value on one line with quotes around it. */
    boolean isWrapped(int from, int to) {
        return openingQuote(from, to) >= 0 && strayQuote(from, to) < 0 && !hasLineBreak(from, to);
    }

    /** Returns whether a field's opening quote has taken in lines, up to a quote that does not end the field. */
    boolean runsAway(int from, int to) {
        return strayQuote(from, to) >= 0 && hasLineBreak(from, to);
    }

    boolean hasStrayEscape(int from, int to) {
        int stray = dialect.escape() == Dialect.NONE ? strayQuote(from, to) : -1;
        return stray >= 0 && hasBackslashQuote(from, stray + 1);
    }

    /** Returns a sentence on the option that would read the quotes in a range in another way, or nothing. */
    String quoteAdvice(int from, int to) {
        if (dialect.quote() == Dialect.NONE || Bytes.indexOf(bytes, from, to, QUOTE) < 0) {
            return "";
        }
        return dialect.escape() == Dialect.NONE && hasBackslashQuote(from, to)
                ? " If backslashes escape quotes, add --escape '\\'."
                : Messages.NO_QUOTES;
    }

    boolean hasLineBreak(int from, int to) {
        return Bytes.indexOfEither(bytes, from, to, (byte) '\n', (byte) '\r') >= 0;
    }

    private boolean hasBackslashQuote(int from, int to) {
        for (int at = from + 1; at < to; at++) {
            if (bytes[at] == QUOTE && bytes[at - 1] == '\\') {
                return true;
            }
        }
        return false;
    }

    /** Returns the place of a closing quote that has text after it, or -1. */
    private int strayQuote(int from, int to) {
        int opening = openingQuote(from, to);
        int closing = opening < 0 ? -1 : closingQuote(opening);
        return closing >= 0 && hasText(closing + 1, to) ? closing : -1;
    }

    /** Returns -1 for a field that is not quoted. */
    private int openingQuote(int from, int to) {
        int at = from;
        while (at < to && bytes[at] != QUOTE && dialect.isLeadIn(bytes[at])) {
            at++;
        }
        return bytes[at] == dialect.quote() ? at : -1;
    }

    private int closingQuote(int opening) {
        int quote = nextQuote(opening + 1);
        while (true) {
            if (dialect.escapesBefore(bytes, opening, quote) % 2 != 0) {
                quote = nextQuote(quote + 1);
            } else if (bytes[quote + 1] == QUOTE) {
                quote = nextQuote(quote + 2);
            } else {
                return quote;
            }
        }
    }

    /** Searches inside a quoted value, which is sure to end in one. With no nearer bound, it reads only whole longs. */
    private int nextQuote(int from) {
        return Bytes.indexOf(bytes, from, bytes.length, QUOTE);
    }

    private void unescape(int start, int to, Cell cell) {
        TextBuilder value = cell.begin();
        byte escape = dialect.escape() == Dialect.NONE ? QUOTE : (byte) dialect.escape();
        int from = start;
        for (int at; (at = Bytes.indexOfEither(bytes, from, to, QUOTE, escape)) >= 0; ) {
            boolean pair = bytes[at + 1] == QUOTE || bytes[at + 1] == escape;
            value.append(bytes, from, at - from).appendByte(bytes[pair ? at + 1 : at]);
            from = at + (pair ? 2 : 1);
        }
        value.append(bytes, from, to - from);
        cell.finish();
    }

    private boolean hasText(int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] != ' ') {
                return true;
            }
        }
        return false;
    }
}
