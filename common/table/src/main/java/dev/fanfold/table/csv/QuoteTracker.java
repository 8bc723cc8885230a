package dev.fanfold.table.csv;

import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;

/** Tells which of a text's lines end a CSV row, for callers that pass the lines on unparsed. */
public final class QuoteTracker {
    private final Dialect dialect;
    private boolean open;

    public QuoteTracker(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Returns the size up to which {@link CsvBoundary} is sure to keep a row of several lines whole. */
    public static int multiLineLimit(Source source) {
        return CsvScanner.multiLineLimit(source);
    }

    /** Takes the next line, without its LF, and returns whether it ends outside quotes. */
    public boolean endsRow(Text line) {
        if (dialect.quote() == Dialect.NONE) {
            return true;
        }
        for (int at = line.indexOf(QUOTE, 0); at >= 0; at = line.indexOf(QUOTE, at + 1)) {
            if (!open) {
                open = startsField(line, at);
            } else if (!isEscaped(line, at)) {
                open = at + 1 < line.length() && line.byteAt(at + 1) == QUOTE;
                at += open ? 1 : 0;
            }
        }
        return !open;
    }

    private boolean startsField(Text line, int quote) {
        int before = quote - 1;
        while (before >= 0 && dialect.isLeadIn(line.byteAt(before))) {
            before--;
        }
        return before < 0 || dialect.endsField(line.byteAt(before));
    }

    private boolean isEscaped(Text line, int quote) {
        return dialect.escapesBefore(line.array(), line.offset(), line.offset() + quote) % 2 != 0;
    }
}
