package dev.fanfold.table.read;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.json.JsonScanner;
import dev.fanfold.table.layout.ColumnSample;
import dev.fanfold.table.layout.NumberSniffer;
import dev.fanfold.table.record.JsonRecords;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one JSON Lines file. A row may lack any field, but one that the whole file lacks is taken for a
 * misspelling. The task with the file's first line checks that, and reads past its own share if it must.
 */
final class JsonReader implements RowReader {
    private static final long SEARCH_STEP_BYTES = 1 << 20;

    private static final Records<Row> IGNORED = new Records<>() {
        @Override
        public void accept(Row record, long offset) {}

        @Override
        public void reject(long offset, String cause) {}
    };

    private final Table table;
    private final JsonLines lines;
    private final TableRow row;
    private final JsonScanner scanner;
    private final boolean[] seen;
    private int unseen;
    private @Nullable String firstObject;

    JsonReader(Table table, JsonLines lines, TableRow row) {
        this.table = table;
        this.lines = lines;
        this.row = row;
        scanner = new JsonScanner(row);
        seen = new boolean[row.names().size()];
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return JsonLines.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<Row> records) throws Exception {
        Arrays.fill(seen, false);
        unseen = from == source.start() && !table.sparse() ? seen.length : 0;
        row.startReading(new TableRow.Conventions() {
            @Override
            public NumberStyle style(int index) {
                return NumberStyle.LIKELY_POINT;
            }

            @Override
            public int unit(int index) throws IOException {
                return unitOfStrings(source, table.numbers().get(index));
            }
        });
        row.count(Omission.BLANK, readLines(source, from, to, records));
        for (long start = to, end; unseen > 0 && start < source.end(); start = end) {
            end = source.end() - start > SEARCH_STEP_BYTES ? boundary(source, start + SEARCH_STEP_BYTES) : source.end();
            readLines(source, start, end, IGNORED);
        }
        for (int cell = 0; unseen > 0 && firstObject != null && cell < seen.length; cell++) {
            if (!seen[cell]) {
                throw Messages.failure(
                        source,
                        "no row has the field " + Messages.quote(row.names().get(cell)) + ". The first row has "
                                + Messages.list(JsonRecords.paths(firstObject))
                                + ". If a file may lack it, add --sparse.");
            }
        }
    }

    /** Returns the unit of a field's first number in a string. The row and the buffer are in use, so it has its own. */
    private int unitOfStrings(Source source, String field) throws IOException {
        TableRow probe = new TableRow(Table.of(List.of(field)), name -> amount -> {});
        JsonScanner prober = new JsonScanner(probe);
        ColumnSample sample = new ColumnSample();
        byte[] bytes;
        try (InputStream in = source.open(source.start(), source.start() + NumberSniffer.SAMPLE_BYTES)) {
            bytes = in.readNBytes(NumberSniffer.SAMPLE_BYTES);
        }
        int length = bytes.length;
        bytes = Arrays.copyOf(bytes, length + 2 * Long.BYTES);
        bytes[length] = '\n';
        for (int at = 0; at < length && sample.unit() == ColumnSample.NO_NUMBER; at++) {
            try {
                at = prober.scan(bytes, JsonLines.afterLeadIn(bytes, at));
                if (prober.isString(0)) {
                    sample.add(probe.get(0));
                }
            } catch (JsonScanner.MalformedException e) {
                at = JsonLines.lineEnd(bytes, at, length + 1);
            }
        }
        return Math.max(NumberParser.NO_UNIT, sample.unit());
    }

    /** Returns how many lines were blank. */
    private long readLines(Source source, long from, long to, Records<Row> records) throws Exception {
        return lines.read(source, from, to, records, (bytes, start, limit, offset) -> {
            int end;
            String problem;
            try {
                end = scanner.scan(bytes, start);
                if (unseen > 0) {
                    noteFields(bytes, start, end);
                }
                problem = records == IGNORED ? null : readNumbers();
            } catch (JsonScanner.MalformedException e) {
                end = JsonLines.lineEnd(bytes, start, limit);
                problem = "not valid JSON at byte " + (e.position - start + 1) + " of the line: " + e.getMessage()
                        + ". The line is " + Messages.quote(new Text().set(bytes, start, end - start));
            }
            if (problem == null) {
                records.accept(row, offset);
            } else {
                records.reject(offset, problem);
            }
            return end;
        });
    }

    private void noteFields(byte[] bytes, int from, int to) {
        for (int cell = 0; cell < seen.length; cell++) {
            if (!seen[cell] && scanner.has(cell)) {
                seen[cell] = true;
                unseen--;
            }
        }
        if (unseen > 0 && firstObject == null) {
            firstObject = new Text().set(bytes, from, to - from).toString();
        }
    }

    /** JSON's own numbers have a point, whatever mark the numbers in its strings have. */
    private @Nullable String readNumbers() throws IOException {
        String problem = null;
        for (int cell = row.firstNumberCell(); cell < seen.length && problem == null; cell++) {
            int index = cell - row.firstNumberCell();
            problem = scanner.isString(cell) ? row.readNumber(index) : row.readJsonNumber(index);
        }
        return problem;
    }
}
