package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Split;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvBoundary;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.layout.Head;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.Sniffer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts files that have a header between their rows: at an LF outside quotes, or at any LF in a file that is no CSV. */
final class TableSplits implements Format<Split> {
    private static final Dialect PLAIN_LINES = new Dialect((byte) '\t', Dialect.NONE, Dialect.NONE, false);

    /** Only the quoting matters here, so the sniffer need not judge the header. */
    private static final Table ANY_ROWS = Table.of(List.of()).withHeader(false);

    private @Nullable Source sniffed;
    private Dialect dialect = PLAIN_LINES;

    @Override
    public Content content() {
        return Content.BYTES;
    }

    @Override
    public boolean skippable() {
        return false;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        Dialect quoting = dialectOf(source);
        long row = source.start();
        long line = Delimiter.LF.boundary(source, position);
        // A lone CR ends a row too, but a mapper's lines end at LF alone.
        while (quoting.quote() != Dialect.NONE && row != line && line < source.end()) {
            row = new CsvBoundary(source, quoting, row).atOrAfter(line);
            line = Delimiter.LF.boundary(source, row);
        }
        return line;
    }

    @Override
    public void read(Source source, long from, long to, Records<Split> records) throws Exception {
        boolean whole = from == source.start() && to == source.end();
        records.accept(new TableSplit(source, whole ? PLAIN_LINES : dialectOf(source), from, to), Records.NO_OFFSET);
    }

    @SuppressWarnings("ReferenceEquality")
    private Dialect dialectOf(Source source) throws IOException {
        if (source != sniffed) {
            dialect = sniff(source);
            sniffed = source;
        }
        return dialect;
    }

    private static Dialect sniff(Source source) throws IOException {
        try {
            Head head = new Head();
            head.read(source, 0, 1);
            Layout layout = head.startsWithObject() ? null : Sniffer.sniff(ANY_ROWS, source, head, new CsvScanner());
            return layout == null ? PLAIN_LINES : layout.dialect();
        } catch (BadInputException noTable) {
            // A mapper may read any lines under a header, also those that the table jobs refuse.
            return PLAIN_LINES;
        }
    }
}
