package dev.fanfold.table.read;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Counter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.FileTable;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.layout.Head;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.Sniffer;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.query.Condition;
import dev.fanfold.table.query.Leeway;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads batches of rows from any kind of table, which each file's head decides. A file's first batch is empty, so that
 * the columns of a file without rows are seen too. The format owns the buffers that the files share.
 */
public final class BatchFormat implements Format<Batch> {
    /** Without a header, the first row must show the layout, and it may hold a long text of many lines. */
    private static final int HEADLESS_SAMPLE_BYTES = 1 << 20;

    private static final int MAX_WAITING_REJECTIONS = 1024;
    private static final String LEFT_OUT = "rows left out by --where";

    private final Supplier<Query> lazyQuery;
    private final @Nullable Function<String, Counter> given;
    private final Function<String, Counter> counters;
    private @Nullable Buffers buffers;
    private String current = "";
    private @Nullable OpenTable open;

    /** Are made at the first read, since every task defines the job and many read no file. */
    private final class Buffers {
        final Query query = lazyQuery.get();
        final Batch batch = new Batch(query.table(), counters);
        final Head head = new Head();
        final CsvScanner scanner = new CsvScanner();
        final CsvScanner sampler = new CsvScanner();
        final JsonLines jsonLines = new JsonLines();
        final LineReader.Buffers lines = new LineReader.Buffers();
    }

    private record OpenTable(
            RowReader reader,
            FileTable table,
            List<FileColumn> tested,
            List<FileColumn> columns,
            List<FileColumn> numbers) {}

    /** Without counters, it is for an extra pass over an input, which leaves all reporting to another. */
    public BatchFormat(Supplier<Query> query, @Nullable Function<String, Counter> counters) {
        this.lazyQuery = query;
        this.given = counters;
        this.counters = counters != null ? counters : name -> amount -> {};
    }

    @Override
    public Content content() {
        return Content.CHARACTERS;
    }

    @Override
    public boolean skippable() {
        return false;
    }

    @Override
    public boolean reports() {
        return given != null;
    }

    @Override
    public boolean readsParquet() {
        return true;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        OpenTable table = tableOf(source);
        return table == null ? source.end() : table.reader().boundary(position);
    }

    @Override
    public long likelyBoundary(Source source, long position, boolean start) throws IOException {
        OpenTable table = tableOf(source);
        if (table != null && table.reader() instanceof ParquetReader parquet) {
            return start ? parquet.groupAt(position) : parquet.boundary(parquet.groupAt(position) + 1);
        }
        return Delimiter.ANY_LINE_END.boundary(source, position);
    }

    @Override
    public @Nullable String describe(long offset) {
        return open != null && open.reader() instanceof ParquetReader ? Messages.parquetRow(offset) : null;
    }

    @Override
    public void read(Source source, long from, long to, Records<Batch> records) throws Exception {
        try {
            readRows(source, from, to, records);
        } catch (BadInputException e) {
            throw advised(e);
        }
    }

    private void readRows(Source source, long from, long to, Records<Batch> records) throws Exception {
        OpenTable table = tableOf(source);
        Buffers own = requireNonNull(buffers);
        if (table == null) {
            if (from == source.start()) {
                own.head.linesBefore(Long.MAX_VALUE).forEach((kind, count) -> kind.count(count, counters));
            }
            return;
        }
        own.batch.bind(source, table.table(), table.columns(), table.numbers());
        Pipeline pipeline = new Pipeline(own.query, table, own.batch, records);
        if (from == source.start()) {
            own.batch.start(0);
            records.accept(own.batch, Records.NO_OFFSET);
        }
        if (!own.batch.skipsRest()) {
            table.reader().read(from, to, pipeline);
        }
        own.batch.reportRejections(Long.MAX_VALUE, records);
    }

    /** Returns null for a file with no rows. The last table is kept, since sampling opens one file many times. */
    private @Nullable OpenTable tableOf(Source source) throws IOException {
        if (buffers == null) {
            buffers = new Buffers();
        }
        InputFile file = source.file();
        String identity = file.location() + " " + file.name();
        if (!identity.equals(current)) {
            current = "";
            RowReader reader = readerOf(source, buffers);
            try {
                open = reader == null ? null : bind(reader, source, buffers.query);
            } catch (BadInputException e) {
                throw advised(e);
            }
            current = identity;
        }
        if (open != null) {
            open.reader().use(source);
        }
        return open;
    }

    /** Gives a failure for a missing column the query's own advice. */
    private BadInputException advised(BadInputException failure) {
        String message = String.valueOf(failure.getMessage());
        String advised = buffers == null
                ? message
                : message.replace(Messages.IF_MISSING, buffers.query.leeway().ifMissing());
        return advised.equals(message) ? failure : new BadInputException(advised);
    }

    private @Nullable RowReader readerOf(Source source, Buffers own) throws IOException {
        Table options = own.query.table();
        if (("/" + source.file().name()).contains("/_delta_log/")) {
            throw Messages.failure(
                    source,
                    "this belongs to a Delta table, whose folder also holds rows that have been deleted. Export the table as plain Parquet.");
        }
        if (source.isParquet()) {
            return ParquetReader.open(source);
        }
        Leeway leeway = own.query.leeway();
        RowReader lines =
                leeway.lines() == PlainText.NONE ? null : LineReader.open(source, leeway, own.lines, counters);
        if (lines != null) {
            return lines;
        }
        if (options.format() != Table.Format.JSONL) {
            own.head.read(source, options.header() ? 0 : HEADLESS_SAMPLE_BYTES, options.headerLine());
            // An empty file, such as _SUCCESS, is a table without rows in every format.
            if (options.format() == Table.Format.PARQUET && source.end() > source.start()) {
                throw Messages.failure(source, "this is no Parquet file, which would start with PAR1.");
            }
            if (options.format() != Table.Format.AUTO || options.delimiter() != null || !own.head.startsWithObject()) {
                Layout layout = Sniffer.sniff(options, source, own.head, own.sampler);
                return layout == null
                        ? null
                        : new CsvReader(options, source, own.head, layout, own.scanner, own.sampler, counters);
            }
        }
        return new JsonReader(own.jsonLines, own.query.wholeRows(), counters, reports(), leeway.halfSurrogates());
    }

    private static OpenTable bind(RowReader reader, Source source, Query query) {
        reader.use(source);
        FileTable table = reader instanceof LineReader
                ? reader
                : PathColumns.around(reader, source.file().name());
        boolean required = !query.table().sparse();
        List<FileColumn> tested = new ArrayList<>();
        for (Condition condition : query.where()) {
            tested.add(ColumnFunction.bind(condition.column(), table, required));
        }
        List<FileColumn> columns = bind(query.table().columns(), table, required);
        Leeway leeway = query.leeway();
        columns.addAll(bind(leeway.alternatives(), table, false));
        if (!leeway.alternatives().isEmpty()) {
            List<String> names = new ArrayList<>(leeway.alternatives());
            leeway.alternatives().forEach(name -> names.add(ColumnFunction.innermost(name)));
            names.forEach(table::find);
            table.require(names);
        }
        columns.addAll(bind(leeway.optional(), table, false));
        if (reader instanceof LineReader lines && !leeway.invalidLines()) {
            // Loading them checks them.
            columns.add(lines);
        }
        List<FileColumn> numbers = bind(query.table().numbers(), table, required);
        if (!query.select().isEmpty()) {
            table = new Selection(table, query.select(), bind(query.select(), table, required));
        }
        return new OpenTable(reader, table, tested, columns, numbers);
    }

    private static List<FileColumn> bind(List<String> names, FileTable table, boolean required) {
        List<FileColumn> columns = new ArrayList<>();
        for (String name : names) {
            columns.add(ColumnFunction.bind(name, table, required));
        }
        return columns;
    }

    /** Filters a reader's rows, loads what the query wants of the rest, and passes them on. */
    private final class Pipeline implements RowReader.Batches {
        private final List<Condition> where;
        private final OpenTable table;
        private final Batch batch;
        private final Records<Batch> records;
        private final Counter leftOut;

        Pipeline(Query query, OpenTable table, Batch batch, Records<Batch> records) {
            this.where = query.where();
            this.table = table;
            this.batch = batch;
            this.records = records;
            leftOut = where.isEmpty() ? amount -> {} : counters.apply(LEFT_OUT);
        }

        @Override
        public boolean accept(int rows) throws Exception {
            batch.start(rows);
            for (int i = 0; i < where.size() && batch.size() > 0; i++) {
                leftOut.add(where.get(i).filter(batch, table.tested().get(i)));
            }
            for (int i = 0; i < table.columns().size() && batch.size() > 0; i++) {
                if (table.columns().get(i).mayReject()) {
                    batch.values(table.columns().get(i));
                }
            }
            for (int i = 0; i < table.numbers().size() && batch.size() > 0; i++) {
                batch.requireNumbers(table.numbers().get(i));
            }
            batch.dropRejected();
            if (batch.size() > 0) {
                records.accept(batch, batch.offset(0));
            }
            batch.reportRejections(Long.MAX_VALUE, records);
            return !batch.skipsRest();
        }

        @Override
        public boolean reject(long offset, String cause) {
            batch.rejectAt(offset, cause);
            return batch.pendingRejections() >= MAX_WAITING_REJECTIONS;
        }
    }
}
