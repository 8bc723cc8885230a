package dev.fanfold.table.read;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.csv.CsvBoundary;
import dev.fanfold.table.csv.CsvRows;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.layout.Columns;
import dev.fanfold.table.layout.Head;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.NumberSniffer;
import dev.fanfold.table.layout.UnusualRows;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Omission;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one CSV or TSV file whose layout is known. A batch is what the scanner has indexed at once. */
final class CsvReader implements RowReader {
    private static final int NOT_ASKED = -1;

    private final Table options;
    private final Layout layout;
    private final Head head;
    private final CsvScanner scanner;
    private final Function<String, Counter> counters;
    private final NumberSniffer numbers;
    private final UnusualRows unusual;
    private final boolean keepsBlanks;
    private final List<String> names;
    private final Map<Integer, FileColumn> columns = new HashMap<>();
    private final List<FileColumn> namedColumns = new ArrayList<>();
    private final CsvRows rows;
    private Source source;
    private @Nullable Form form;
    private boolean confirmed;

    /** Takes a second scanner for looking elsewhere in the file. */
    CsvReader(
            Table options,
            Source source,
            Head head,
            Layout layout,
            CsvScanner scanner,
            CsvScanner sampler,
            Function<String, Counter> counters) {
        this.options = options;
        this.source = source;
        this.head = head;
        this.layout = layout;
        this.scanner = scanner;
        this.counters = counters;
        boolean ownPart = OwnParts.formatOf(source.file().name()) != null;
        rows = new CsvRows(!ownPart && layout.header().startsWith(Text.of("\"")));
        numbers = new NumberSniffer(layout, sampler, new NullWords(options.nulls()));
        Table rules = ownPart ? keepingEveryRow(options) : options;
        keepsBlanks = rules.kept().contains(Table.Extra.BLANKS);
        unusual = new UnusualRows(rules, layout, sampler);
        names = ColumnNames.distinct(layout.names());
    }

    /** Every line of a table that Fanfold wrote is a row, even one that is all nulls or looks like a total. */
    private static Table keepingEveryRow(Table options) {
        Set<Table.Extra> kept = EnumSet.allOf(Table.Extra.class);
        kept.removeAll(options.skipped());
        return options.withKept(kept);
    }

    @Override
    public void use(Source next) {
        source = next;
    }

    @Override
    public Form form() {
        if (form == null) {
            NumberStyle given = NumberStyle.of(options);
            boolean usual = layout.dialect().isUsual();
            boolean rawHeader =
                    usual && options.header() && !options.rowNames() && layout.minFields() == layout.maxFields();
            form = new Form(
                    Table.Format.CSV,
                    layout.dialect().delimiter(),
                    given != null ? given.mark() : numbers.likelyMark(),
                    options.header(),
                    rawHeader ? layout.header().toString() : null,
                    usual ? layout.minFields() : 0);
        }
        return form;
    }

    @Override
    public @Nullable FileColumn find(String name) {
        int field = new Columns(options, source, head, layout).find(name);
        confirmed |= field >= 0;
        return field < 0 ? null : column(field);
    }

    @Override
    public void require(List<String> wanted) {
        for (String name : wanted) {
            if (find(name) != null) {
                return;
            }
        }
        throw new Columns(options, source, head, layout).unknown(wanted.get(wanted.size() - 1));
    }

    /** A field past the last name is a column only where it holds something. */
    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        while (namedColumns.size() < layout.minFields()) {
            namedColumns.add(column(namedColumns.size()));
        }
        into.addAll(namedColumns);
        int width = hasFixedFields() ? 0 : rows.widest(batch.rows(), batch.size());
        while (width > layout.minFields() && !batch.values(column(width - 1)).hasValues()) {
            width--;
        }
        for (int field = layout.minFields(); field < width; field++) {
            into.add(column(field));
        }
    }

    @Override
    public boolean hasFixedFields() {
        return !options.ragged() && layout.minFields() == layout.maxFields();
    }

    @Override
    public boolean raw(int row, Text into) {
        return rows.raw(row, form().rawFields(), into);
    }

    @Override
    public long offset(int row) {
        return rows.offset(row);
    }

    @Override
    public long boundary(long position) throws IOException {
        return new CsvBoundary(source, layout.dialect(), layout.firstRow()).atOrAfter(position);
    }

    @Override
    public void read(long start, long to, Batches batches) throws Exception {
        if (!confirmed) {
            new Columns(options, source, head, layout).requireSureHeader();
        }
        if (start == source.start()) {
            layout.above().forEach((kind, count) -> kind.count(count, counters));
        }
        long from = Math.max(start, layout.firstRow());
        if (from >= to) {
            return;
        }
        try (InputStream in = source.open(from, to)) {
            scanner.start(source, in, from, layout.dialect(), layout.maxFields());
            scanner.keepBlankRows(keepsBlanks);
            unusual.watch(source, scanner, from);
            while (scanner.nextBatch()) {
                gather(batches);
                if (!batches.accept(rows.count())) {
                    return;
                }
            }
        }
        Omission.BLANK.count(scanner.blankRows(), counters);
        long unclosed = scanner.unclosedOffset();
        if (unclosed >= 0 && to < source.end()) {
            throw Messages.failure(
                    source,
                    unclosed,
                    "the quotes from here on do not pair up. Mend them, or add --no-split." + Messages.NO_QUOTES);
        }
        if (unclosed >= 0) {
            batches.reject(
                    unclosed, "a quote is never closed, and takes in the rest of the file." + Messages.NO_QUOTES);
        }
    }

    /** Lists the rows of the scanner's batch that are data. */
    private void gather(Batches batches) throws IOException {
        Text header = layout.header();
        long headerStart = Bytes.getLong(header.array(), header.offset(), header.length());
        long headerMask = -1L >>> (Long.SIZE - Byte.SIZE * Math.min(header.length(), Long.BYTES));
        int commentStart = unusual.hasComments() ? '#' : Dialect.NONE;
        scanner.startListing(rows);
        while (true) {
            scanner.listPlainRows(rows, layout.maxFields(), headerStart, headerMask);
            if (!scanner.nextInBatch()) {
                return;
            }
            long start = scanner.firstBytes();
            int count = scanner.fieldCount();
            boolean isUnusual = scanner.isWatched()
                    || count < layout.minFields()
                    || count > layout.maxFields()
                    || (start & headerMask) == headerStart
                    || (byte) start == commentStart;
            UnusualRows.Finding finding = isUnusual ? unusual.judge(source, scanner) : null;
            if (finding instanceof UnusualRows.PassedOver passedOver) {
                passedOver.kind().count(1, counters);
            } else if (finding instanceof UnusualRows.Bad bad) {
                batches.reject(scanner.offset(), bad.cause());
            } else {
                if (finding instanceof UnusualRows.Noted noted) {
                    noted.kind().count(1, counters);
                }
                scanner.listRow(rows);
            }
        }
    }

    private FileColumn column(int field) {
        FileColumn column = columns.get(field);
        if (column == null) {
            String name = field < names.size()
                    ? names.get(field)
                    : options.header() ? ColumnNames.unnamed(field) : Integer.toString(field + 1);
            column = new CsvColumn(name, field);
            columns.put(field, column);
        }
        return column;
    }

    private final class CsvColumn extends FileColumn {
        private final int place;
        private @Nullable NumberStyle style;
        private int unit = NOT_ASKED;

        CsvColumn(String name, int place) {
            super(Field.optional(name, Type.UNTYPED));
            this.place = place;
        }

        @Override
        protected void load(Batch batch, Column into) {
            rows.load(place, batch.rows(), into.reset(Type.UNTYPED, batch.size()));
        }

        @Override
        public boolean isSurplus() {
            return place >= layout.minFields();
        }

        @Override
        public NumberStyle style() throws IOException {
            if (style == null) {
                style = numbers.style(source, place);
            }
            return style;
        }

        @Override
        public boolean looksNumeric() throws IOException {
            return numbers.isNumeric(source, place);
        }

        @Override
        public int unit() throws IOException {
            if (unit == NOT_ASKED) {
                unit = numbers.unit(source, place);
            }
            return unit;
        }
    }
}
