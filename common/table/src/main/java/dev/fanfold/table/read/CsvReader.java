package dev.fanfold.table.read;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvBoundary;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.NumberSniffer;
import dev.fanfold.table.layout.UnusualRows;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one CSV or TSV file whose layout is known. */
final class CsvReader implements RowReader {
    /**
     * A column to read. They are chained because setting up a counted loop costs more than its one or two rounds.
     *
     * @param index its place among the numbers, or less than 0 for text
     * @param integers takes plain digits at once, where they can only mean themselves
     */
    private record Wanted(
            int field,
            Cell cell,
            int index,
            @Nullable NumberParser integers,
            @Nullable Wanted next) {}

    private final Layout layout;
    private final List<Integer> fields;
    private final CsvScanner scanner;
    private final TableRow row;
    private final NumberSniffer numbers;
    private final UnusualRows unusual;
    private final long headerStart;
    private final long headerMask;
    private @Nullable Wanted firstWanted;

    /** Takes the field of each of the row's cells, and a second scanner for looking elsewhere in the file. */
    CsvReader(Table table, Layout layout, List<Integer> fields, TableRow row, CsvScanner scanner, CsvScanner sampler) {
        this.layout = layout;
        this.fields = fields;
        this.scanner = scanner;
        this.row = row;
        numbers = new NumberSniffer(layout, sampler);
        unusual = new UnusualRows(table, layout, sampler);
        Text header = layout.header();
        headerStart = Bytes.getLong(header.array(), header.offset(), header.length());
        headerMask = -1L >>> (Long.SIZE - Byte.SIZE * Math.min(header.length(), Long.BYTES));
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return new CsvBoundary(source, layout.dialect(), layout.firstRow()).atOrAfter(position);
    }

    @Override
    public void read(Source source, long start, long to, Records<Row> records) throws Exception {
        if (start == source.start()) {
            for (Map.Entry<Omission, Integer> lines : layout.above().entrySet()) {
                row.count(lines.getKey(), lines.getValue());
            }
        }
        long from = Math.max(start, layout.firstRow());
        if (from >= to) {
            return;
        }
        prepareColumns(source);
        try (InputStream in = source.open(from, to)) {
            scanner.start(source, in, from, layout.dialect(), layout.maxFields());
            unusual.watch(source, scanner, from);
            readRows(source, records);
        }
        row.count(Omission.BLANK, scanner.blankRows());
        long unclosed = scanner.unclosedOffset();
        if (unclosed >= 0 && to < source.end()) {
            throw Messages.failure(
                    source,
                    unclosed,
                    "the quotes from here on do not pair up. Mend them, or add --no-split." + Messages.NO_QUOTES);
        }
        if (unclosed >= 0) {
            records.reject(
                    unclosed, "a quote is never closed, and takes in the rest of the file." + Messages.NO_QUOTES);
        }
    }

    private void prepareColumns(Source source) throws IOException {
        row.startReading(new TableRow.Conventions() {
            @Override
            public NumberStyle style(int index) throws IOException {
                return numbers.style(source, fields.get(row.firstNumberCell() + index));
            }

            @Override
            public int unit(int index) throws IOException {
                return numbers.unit(source, fields.get(row.firstNumberCell() + index));
            }
        });
        Wanted wanted = null;
        for (int cell = fields.size() - 1; cell >= 0; cell--) {
            int index = cell - row.firstNumberCell();
            NumberParser integers = index >= 0 && row.takesAnyInteger(index) ? row.parser(index) : null;
            wanted = new Wanted(fields.get(cell), row.cell(cell), index, integers, wanted);
        }
        firstWanted = wanted;
    }

    private void readRows(Source source, Records<Row> records) throws Exception {
        int commentStart = unusual.hasComments() ? '#' : Dialect.NONE;
        int lastField = -1;
        for (int field : fields) {
            lastField = Math.max(lastField, field);
        }
        int minFields = Math.max(layout.minFields(), lastField + 1);
        int maxFields = layout.maxFields();
        while (scanner.next()) {
            long start = scanner.firstBytes();
            int count = scanner.fieldCount();
            if (scanner.isWatched()
                    || count < minFields
                    || count > maxFields
                    || (start & headerMask) == headerStart
                    || (byte) start == commentStart) {
                readUnusualRow(source, records);
            } else {
                pass(fillRow(), records);
            }
        }
    }

    private void readUnusualRow(Source source, Records<Row> records) throws Exception {
        UnusualRows.Finding finding = unusual.judge(source, scanner);
        if (finding instanceof UnusualRows.PassedOver passedOver) {
            row.count(passedOver.kind(), 1);
        } else {
            if (finding instanceof UnusualRows.Noted noted) {
                row.count(noted.kind(), 1);
            }
            pass(finding instanceof UnusualRows.Bad bad ? bad.cause() : fillRowOfAnyLength(), records);
        }
    }

    private void pass(@Nullable String problem, Records<Row> records) throws Exception {
        if (problem == null) {
            records.accept(row, scanner.offset());
        } else {
            records.reject(scanner.offset(), problem);
        }
    }

    /** Returns why the row cannot be read, or null. */
    private @Nullable String fillRow() throws IOException {
        for (Wanted wanted = firstWanted; wanted != null; wanted = wanted.next) {
            scanner.read(wanted.field, wanted.cell);
            if (wanted.index >= 0
                    && (wanted.integers == null || !wanted.integers.parseShortInteger(wanted.cell.text()))) {
                String problem = row.readNumber(wanted.index);
                if (problem != null) {
                    return problem;
                }
            }
        }
        return null;
    }

    private @Nullable String fillRowOfAnyLength() throws IOException {
        String problem = null;
        for (Wanted wanted = firstWanted; wanted != null && problem == null; wanted = wanted.next) {
            if (wanted.field < scanner.fieldCount()) {
                scanner.read(wanted.field, wanted.cell);
            } else {
                wanted.cell.clear();
            }
            problem = wanted.index < 0 ? null : row.readNumber(wanted.index);
        }
        return problem;
    }
}
