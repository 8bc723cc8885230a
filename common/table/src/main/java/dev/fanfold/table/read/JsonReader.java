package dev.fanfold.table.read;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.json.JsonFields;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.json.JsonOutline;
import dev.fanfold.table.json.JsonScanner;
import dev.fanfold.table.json.JsonValues;
import dev.fanfold.table.layout.JsonUnits;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Omission;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one JSON Lines file. A row may lack any field, but one that the whole file lacks is taken for a
 * misspelling. The task with the file's first line checks that, and reads past its own share if it must.
 */
final class JsonReader implements RowReader {
    private static final int NOT_ASKED = -1;

    private final JsonLines lines;
    private final boolean checksFirst;
    private final boolean takesHalfSurrogates;
    private final Function<String, Counter> counters;
    private final @Nullable JsonFields fields;
    private final Map<String, JsonColumn> wanted = new LinkedHashMap<>();
    private final Map<JsonValues, JsonColumn> fieldColumns = new HashMap<>();
    private final List<List<String>> required = new ArrayList<>();
    private final List<List<String>> unseen = new ArrayList<>();
    private final int[] starts = new int[JsonValues.MAX_ROWS];
    private final int[] ends = new int[JsonValues.MAX_ROWS];
    private @Nullable JsonScanner scanner;
    private @Nullable Source source;
    private byte[] block = {};
    private long blockOffset;
    private @Nullable String firstObject;

    /** {@code checksFirst} says that no row may be passed on before the required fields have been found. */
    JsonReader(
            JsonLines lines,
            boolean wholeRows,
            Function<String, Counter> counters,
            boolean checksFirst,
            boolean takesHalfSurrogates) {
        this.takesHalfSurrogates = takesHalfSurrogates;
        this.checksFirst = checksFirst;
        this.lines = lines;
        this.counters = counters;
        fields = wholeRows ? new JsonFields() : null;
    }

    @Override
    public void use(Source next) {
        source = next;
    }

    @Override
    public Form form() {
        return Form.JSON_LINES;
    }

    @Override
    public FileColumn find(String name) {
        JsonColumn column = wanted.get(name);
        if (column == null) {
            column = new JsonColumn(new JsonValues(name));
            wanted.put(name, column);
        }
        return column;
    }

    @Override
    public void require(List<String> names) {
        required.add(names);
    }

    /** Lists them in the order in which they first come, which so does not depend on where the batch starts. */
    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        JsonFields all = requireNonNull(fields);
        if (all.hasOverflowed()) {
            throw Messages.failure(
                    source(),
                    "its rows have more than " + JsonFields.MAX_FIELDS
                            + " different fields, which is the limit for a table. Choose some with --select.");
        }
        List<JsonValues> present = all.inBatch();
        long[] order = new long[present.size()];
        for (int i = 0; i < order.length; i++) {
            order[i] = (long) present.get(i).firstStart(batch.rows(), batch.size()) << Integer.SIZE | i;
        }
        Arrays.sort(order);
        for (long place : order) {
            if (place >= 0) {
                into.add(fieldColumns.computeIfAbsent(present.get((int) place), JsonColumn::new));
            }
        }
    }

    @Override
    public boolean hasFixedFields() {
        return false;
    }

    @Override
    public boolean raw(int row, Text into) {
        into.set(block, starts[row], ends[row] - starts[row]);
        return true;
    }

    @Override
    public long offset(int row) {
        return blockOffset + starts[row];
    }

    @Override
    public long boundary(long position) throws IOException {
        return JsonLines.boundary(source(), position);
    }

    @Override
    public void read(long from, long to, Batches batches) throws Exception {
        Source file = source();
        unseen.clear();
        if (from == file.start()) {
            unseen.addAll(required);
        }
        long blankLines = readLines(from, to, batches);
        if (blankLines != JsonLines.STOPPED) {
            Omission.BLANK.count(blankLines, counters);
            searchUnseen(to);
        }
    }

    /** Reads on from a boundary until each required field has been seen. */
    private void searchUnseen(long from) throws Exception {
        Source file = source();
        if (!unseen.isEmpty() && from < file.end()) {
            // This reader's buffer may hold rows that are yet to be passed on.
            JsonReader ahead = new JsonReader(new JsonLines(), false, name -> amount -> {}, false, false);
            ahead.use(file);
            ahead.unseen.addAll(unseen);
            unseen.forEach(names -> names.forEach(ahead::find));
            ahead.readLines(from, file.end(), new Batches() {
                @Override
                public boolean accept(int rows) {
                    return !ahead.unseen.isEmpty();
                }

                @Override
                public boolean reject(long offset, String cause) {
                    return false;
                }
            });
            unseen.retainAll(ahead.unseen);
            firstObject = firstObject != null ? firstObject : ahead.firstObject;
        }
        if (!unseen.isEmpty() && firstObject != null) {
            List<String> wanted = unseen.get(0).stream()
                    .map(ColumnFunction::innermost)
                    .distinct()
                    .toList();
            throw Messages.failure(
                    file,
                    "no row has " + (wanted.size() > 1 ? "any of the fields " : "the field ") + Messages.list(wanted)
                            + ". The first row has " + Messages.list(JsonOutline.paths(firstObject)) + "."
                            + Messages.IF_MISSING);
        }
    }

    private long readLines(long from, long to, Batches batches) throws Exception {
        if (scanner == null) {
            List<JsonValues> values = new ArrayList<>();
            wanted.values().forEach(column -> values.add(column.spans));
            scanner = new JsonScanner(values, fields);
        }
        scanner.startBatch();
        return lines.read(source(), from, to, new Gatherer(scanner, batches));
    }

    private Source source() {
        return requireNonNull(source);
    }

    /** Scans lines into batches. */
    private final class Gatherer implements JsonLines.Lines {
        private final JsonScanner json;
        private final Batches batches;
        private int rows;
        private boolean wantsMore = true;

        Gatherer(JsonScanner json, Batches batches) {
            this.json = json;
            this.batches = batches;
        }

        @Override
        public int accept(byte[] bytes, int from, int limit, long offset) throws Exception {
            if (block != bytes) {
                block = bytes;
            }
            blockOffset = offset - from;
            int end;
            try {
                end = json.scan(bytes, from, rows);
            } catch (JsonScanner.MalformedException e) {
                end = JsonLines.lineEnd(bytes, from, limit);
                reject(
                        offset,
                        "not valid JSON at byte " + (e.position - from + 1) + " of the line: " + e.getMessage()
                                + ". The line is " + Messages.quote(new Text().set(bytes, from, end - from)));
                return end;
            }
            starts[rows] = from;
            ends[rows] = end;
            if (!unseen.isEmpty()) {
                noteFields();
            }
            if (++rows == JsonValues.MAX_ROWS) {
                endBlock();
            }
            return end;
        }

        @Override
        public void reject(long offset, String cause) throws Exception {
            if (batches.reject(offset, cause)) {
                endBlock();
            }
        }

        @Override
        public boolean endBlock() throws Exception {
            if (checksFirst && rows > 0) {
                searchUnseen(offset(0));
            }
            wantsMore = wantsMore && batches.accept(rows);
            rows = 0;
            json.startBatch();
            return wantsMore;
        }

        private void noteFields() {
            for (int i = unseen.size() - 1; i >= 0; i--) {
                boolean seen = false;
                for (String name : unseen.get(i)) {
                    seen |= requireNonNull(wanted.get(name)).spans.has(rows);
                }
                if (seen) {
                    unseen.remove(i);
                }
            }
            if (!unseen.isEmpty() && firstObject == null) {
                firstObject = new Text()
                        .set(block, starts[rows], ends[rows] - starts[rows])
                        .toString();
            }
        }
    }

    private final class JsonColumn extends FileColumn implements JsonValues.Oddities {
        final JsonValues spans;
        private @Nullable Batch loading;
        private int unit = NOT_ASKED;

        JsonColumn(JsonValues spans) {
            super(Field.optional(spans.name(), Type.DYNAMIC));
            this.spans = spans;
        }

        @Override
        protected void load(Batch batch, Column into) {
            loading = batch;
            spans.load(block, batch.rows(), into.reset(Type.DYNAMIC, batch.size()), this);
        }

        @Override
        public void notANumber() {
            Omission.NULL.count(1, counters);
        }

        @Override
        public boolean mayReject() {
            return !takesHalfSurrogates || !wanted.containsValue(this);
        }

        @Override
        public void halfOfASurrogatePair(int index) {
            if (!mayReject()) {
                return;
            }
            requireNonNull(loading)
                    .reject(
                            index,
                            "not valid JSON: a string holds half of a surrogate pair, in the field "
                                    + Messages.quote(spans.name()) + ".");
        }

        @Override
        public int unit() throws IOException {
            if (unit == NOT_ASKED) {
                unit = JsonUnits.sniff(source(), spans.name());
            }
            return unit;
        }
    }
}
