package dev.fanfold.jobs.stream;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.csv.QuoteTracker;
import java.io.IOException;
import java.io.InputStream;

/** Reads what one run of a mapper prints as a header and rows, in which quoted values may hold line ends. */
final class PrintedTable {
    private static final byte[] DELIMITERS = {'\t', ',', ';', '|'};

    /** Takes a row without its last LF, borrowed. */
    @FunctionalInterface
    interface Rows {
        void accept(Text row, boolean isHeader);
    }

    private PrintedTable() {}

    static void read(InputStream printed, Origin origin, Rows rows) throws IOException {
        Lines lines = new Lines(printed, false, origin);
        if (!lines.next()) {
            return;
        }
        QuoteTracker quotes =
                new QuoteTracker(new Dialect(delimiterOf(lines.line()), Dialect.QUOTE, Dialect.NONE, false));
        TextBuilder joined = new TextBuilder();
        boolean isHeader = true;
        do {
            rows.accept(quotes.endsRow(lines.line()) ? lines.line() : join(lines, quotes, origin, joined), isHeader);
            isHeader = false;
        } while (lines.next());
    }

    /** A quote that stays open is no fault: its lines pass on all the same, in pieces of a bounded size. */
    private static Text join(Lines lines, QuoteTracker quotes, Origin origin, TextBuilder row) throws IOException {
        row.clear().append(lines.line());
        for (boolean ended = false; !ended && row.length() < origin.maxLineBytes() / 2 && lines.next(); ) {
            row.appendByte('\n').append(lines.line());
            ended = quotes.endsRow(lines.line());
        }
        return row.text();
    }

    /** Returns the first of the usual delimiters in a header. */
    private static byte delimiterOf(Text header) {
        for (int at = 0; at < header.length(); at++) {
            for (byte delimiter : DELIMITERS) {
                if (header.byteAt(at) == delimiter) {
                    return delimiter;
                }
            }
        }
        return ',';
    }
}
