package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.api.unstable.read.SourceSplit;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.csv.QuoteTracker;
import java.io.IOException;
import java.io.InputStream;

/** Whole rows of a file that has a header. */
record TableSplit(Source source, Dialect dialect, long start, long end) implements SourceSplit {
    /** Writes the file's first row, unless the split starts with it, and then the split's lines. */
    void writeUnderHeader(InputStream content, LineWriter mapper) throws IOException {
        if (!isFirst()) {
            try (InputStream file = openFile()) {
                writeRow(lines(file, source.start()), new QuoteTracker(dialect), mapper);
            }
        }
        Lines lines = lines(content, start);
        QuoteTracker quotes = new QuoteTracker(dialect);
        for (boolean more = true; more; ) {
            more = writeRow(lines, quotes, mapper);
        }
    }

    /** Returns false if no row is left. A row that may have misled the search for boundaries fails the job. */
    private boolean writeRow(Lines lines, QuoteTracker quotes, LineWriter mapper) throws IOException {
        if (!lines.next()) {
            return false;
        }
        long row = lines.offset();
        while (true) {
            mapper.write(lines.line());
            if (quotes.endsRow(lines.line())) {
                return true;
            }
            if (!lines.next()) {
                if (end < source.end()) {
                    throw openQuote(row);
                }
                return false;
            }
            if (lines.offset() + lines.line().length() - row > QuoteTracker.multiLineLimit(source)) {
                throw openQuote(row);
            }
        }
    }

    private Lines lines(InputStream in, long offset) {
        return new Lines(in, false, new Origin(file().name().toString(), offset, source.maxRecordBytes()));
    }

    private BadInputException openQuote(long row) {
        return new BadInputException(file().name() + ", byte " + row + ": a quote in this row is not closed within "
                + QuoteTracker.multiLineLimit(source) + " bytes, so the file cannot be cut between its rows."
                + " Add --no-split, or raise --max-record-size to 8 times the row's size.");
    }
}
