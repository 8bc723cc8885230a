package dev.fanfold.engine.table;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.engine.input.Records;
import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one CSV or TSV file whose layout is known. */
final class CsvReader implements RowReader {
    /** How much of a file decides its decimal mark. */
    private static final int STYLE_SAMPLE_BYTES = 1 << 20;

    private static final int ENOUGH_VOTES = 1000;

    /** A column to read. They are chained because setting up a counted loop costs more than its one or two rounds. */
    private record Wanted(
            int field,
            Cell cell,
            int index,
            @Nullable NumberParser number,
            @Nullable Wanted next) {}

    private final @Nullable Wanted firstWanted;
    private final CsvLayout layout;
    private final CsvScanner scanner;
    private final CsvScanner sampler;
    private final TableRow row;
    private final TotalsRow totals;
    private final long headerStart;
    private final long headerMask;

    CsvReader(CsvLayout layout, CsvScanner scanner, CsvScanner sampler, TableRow row) {
        this.layout = layout;
        this.scanner = scanner;
        this.sampler = sampler;
        this.row = row;
        totals = new TotalsRow(layout, sampler);
        Text header = layout.header();
        headerStart = Bytes.getLong(header.array(), header.offset(), header.length());
        headerMask = -1L >>> (Long.SIZE - Byte.SIZE * Math.min(header.length(), Long.BYTES));
        Wanted wanted = null;
        for (int cell = layout.fields().size() - 1; cell >= 0; cell--) {
            int index = cell - row.firstNumberCell();
            NumberParser number = index >= 0 ? row.parser(index) : null;
            wanted = new Wanted(layout.fields().get(cell), row.cell(cell), index, number, wanted);
        }
        firstWanted = wanted;
        row.startFile();
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return new CsvBoundary(source, layout.dialect(), layout.firstRow()).atOrAfter(position);
    }

    @Override
    public void read(Source source, long start, long to, Records<Row> records) throws Exception {
        long from = Math.max(start, layout.firstRow());
        if (from >= to) {
            return;
        }
        row.findStyleWith(() -> findStyle(source));
        try (InputStream in = source.open(from, to)) {
            scanner.start(source, in, from, layout.dialect());
            while (scanner.next()) {
                String problem = fillRow(source);
                if (problem == null) {
                    records.accept(row, scanner.offset());
                } else {
                    records.reject(scanner.offset(), problem);
                }
            }
        }
        long unclosed = scanner.unclosedOffset();
        if (unclosed >= 0 && to < source.end()) {
            throw Messages.failure(
                    source, unclosed, "the quotes from here on do not pair up. Mend them, or add --no-split.");
        }
        if (unclosed >= 0) {
            records.reject(unclosed, "a quote is never closed, and takes in the rest of the file.");
        }
    }

    private @Nullable String fillRow(Source source) throws IOException {
        String flaw = scanner.flaw();
        if (flaw != null) {
            return flaw;
        }
        if (!fits(scanner)) {
            return wrongWidth();
        }
        long start = scanner.firstBytes();
        if ((start & headerMask) == headerStart || TotalsRow.mayStartWith(start)) {
            String notData = whyNotData(source);
            if (notData != null) {
                return notData;
            }
        }
        for (Wanted wanted = firstWanted; wanted != null; wanted = wanted.next) {
            scanner.read(wanted.field, wanted.cell);
            if (wanted.number != null && !wanted.number.parseShortInteger(wanted.cell.text())) {
                String problem = row.readNumber(wanted.index);
                if (problem != null) {
                    return problem;
                }
            }
        }
        return null;
    }

    private @Nullable String whyNotData(Source source) throws IOException {
        if (scanner.rowText().equals(layout.header())) {
            return "the header comes again here, as when files have been joined.";
        }
        if (TotalsRow.mayStartWith(scanner.firstBytes()) && totals.isAt(source, scanner.offset())) {
            return "the last row holds the totals of those above it, which would count them twice: "
                    + Messages.quote(scanner.rowText());
        }
        return null;
    }

    private boolean fits(CsvScanner rows) {
        int count = rows.fieldCount();
        return count >= layout.minFields() && (count <= layout.maxFields() || rows.isBlankFrom(layout.maxFields()));
    }

    private String wrongWidth() {
        int count = scanner.fieldCount();
        return "the row has " + count + (count == 1 ? " field" : " fields") + " where the table has "
                + layout.minFields() + ": " + Messages.quote(scanner.rowText());
    }

    /** Lets the numbers at the head of the file vote. Semicolons are what spreadsheets use where a comma is taken. */
    private NumberStyle findStyle(Source source) throws IOException {
        NumberStyle undecided = layout.dialect().delimiter() == ';' ? NumberStyle.UNKNOWN : NumberStyle.LIKELY_POINT;
        NumberParser parser = new NumberParser();
        Cell cell = new Cell();
        int votes = 0;
        int lead = 0;
        try (InputStream in = source.open(layout.firstRow(), source.end())) {
            sampler.start(source, in, layout.firstRow(), layout.dialect());
            while (votes < ENOUGH_VOTES
                    && sampler.next()
                    && sampler.offset() < layout.firstRow() + STYLE_SAMPLE_BYTES) {
                for (int i = row.firstNumberCell(); i < layout.fields().size() && fits(sampler); i++) {
                    sampler.read(layout.fields().get(i), cell);
                    int vote = undecided.vote(cell.text(), parser);
                    votes += Math.abs(vote);
                    lead += vote;
                }
            }
        }
        return lead > 0 ? NumberStyle.POINT : lead < 0 ? NumberStyle.COMMA : undecided;
    }
}
