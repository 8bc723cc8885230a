package dev.fanfold.engine.table;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.engine.input.Records;
import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.util.Arrays;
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

    private final JsonLines lines;
    private final TableRow row;
    private final JsonScanner scanner;
    private final boolean sparse;
    private final boolean[] seen;
    private int unseen;
    private @Nullable String firstObject;

    JsonReader(JsonLines lines, TableRow row, boolean sparse) {
        this.lines = lines;
        this.row = row;
        this.sparse = sparse;
        scanner = new JsonScanner(row);
        seen = new boolean[row.names().size()];
        row.startFile();
        row.findStyleWith(() -> NumberStyle.LIKELY_POINT);
    }

    @Override
    public long boundary(Source source, long position) throws IOException {
        return JsonLines.boundary(source, position);
    }

    @Override
    public void read(Source source, long from, long to, Records<Row> records) throws Exception {
        Arrays.fill(seen, false);
        unseen = from == source.start() && !sparse ? seen.length : 0;
        readLines(source, from, to, records);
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

    private void readLines(Source source, long from, long to, Records<Row> records) throws Exception {
        lines.read(source, from, to, records, (bytes, start, limit, offset) -> {
            int end;
            String problem;
            try {
                end = scanner.scan(bytes, start);
                if (unseen > 0) {
                    noteFields(bytes, start, end);
                }
                problem = readNumbers();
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
            problem = scanner.isString(cell) ? row.readNumber(index) : row.readNumber(index, NumberStyle.POINT);
        }
        return problem;
    }
}
