package dev.fanfold.table.read;

import dev.fanfold.api.Counter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.layout.Columns;
import dev.fanfold.table.layout.Head;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.Sniffer;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads rows from any kind of table, which each file's head decides. It owns the buffers that the files share. */
public final class RowFormat implements Format<Row> {
    /** Without a header, the first row must show the layout, and it may hold a long text of many lines. */
    private static final int HEADLESS_SAMPLE_BYTES = 1 << 20;

    private final Table table;
    private final TableRow row;
    private final Head head = new Head();
    private final CsvScanner scanner = new CsvScanner();
    private final CsvScanner sampler = new CsvScanner();
    private @Nullable JsonLines jsonLines;
    private String current = "";
    private @Nullable RowReader reader;

    public RowFormat(Table table, Function<String, Counter> counters) {
        this.table = table;
        row = new TableRow(table, counters);
    }

    @Override
    public Content content() {
        return Content.CHARACTERS;
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        RowReader rows = readerOf(source);
        return rows == null ? source.end() : rows.boundary(source, position);
    }

    @Override
    public long likelyBoundary(Source source, long position) throws IOException {
        return Delimiter.ANY_LINE_END.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<Row> records) throws Exception {
        RowReader rows = readerOf(source);
        if (rows != null) {
            rows.read(source, from, to, records);
        } else if (from == source.start()) {
            head.linesBefore(Long.MAX_VALUE).forEach(row::count);
        }
    }

    /** Returns null for a file with no rows. The last reader is kept, since sampling opens one file many times. */
    private @Nullable RowReader readerOf(Source source) throws IOException {
        InputFile file = source.file();
        String identity = file.location() + " " + file.ordinal();
        if (!identity.equals(current)) {
            reader = open(source);
            current = identity;
        }
        return reader;
    }

    private @Nullable RowReader open(Source source) throws IOException {
        if (table.format() != Table.Format.JSONL) {
            head.read(source, table.header() ? 0 : HEADLESS_SAMPLE_BYTES, table.headerLine());
            if (table.format() != Table.Format.AUTO || table.delimiter() != null || !head.startsWithObject()) {
                Layout layout = Sniffer.sniff(table, source, head, sampler);
                if (layout == null) {
                    return null;
                }
                List<Integer> fields = new Columns(table, source, head, layout).find(row.names());
                return new CsvReader(table, layout, fields, row, scanner, sampler);
            }
        }
        if (jsonLines == null) {
            jsonLines = new JsonLines();
        }
        return new JsonReader(table, jsonLines, row);
    }
}
