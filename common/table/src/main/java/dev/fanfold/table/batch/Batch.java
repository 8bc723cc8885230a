package dev.fanfold.table.batch;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one file, borrowed until the next batch. Columns are loaded when they are asked for, and only for the
 * rows that are left by then. Dropping rows shortens all that has been loaded, so places are valid only between drops.
 */
public final class Batch {
    private record Rejection(long offset, String cause) implements Comparable<Rejection> {
        @Override
        public int compareTo(Rejection other) {
            return Long.compare(offset, other.offset);
        }
    }

    private final NumberReader numberReader;
    private final @Nullable NumberStyle givenStyle;
    private final List<Column> loaded = new ArrayList<>();
    private final List<Numbers> parsed = new ArrayList<>();
    private final List<FileColumn> fields = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private final BitSet rejected = new BitSet();
    private @Nullable Source source;
    private @Nullable FileTable file;
    private List<FileColumn> wantedColumns = List.of();
    private List<FileColumn> wantedNumbers = List.of();
    private long serial;
    private int[] rows = {};
    private int[] places = {};
    private int size;
    private int reported;
    private boolean narrowed;
    private boolean skipsRest;

    public Batch(Table options, Function<String, Counter> counters) {
        numberReader = new NumberReader(options, counters);
        givenStyle = NumberStyle.of(options);
    }

    /** Starts on a slice of a file, of which a query wants some columns and numbers. */
    public void bind(Source slice, FileTable table, List<FileColumn> columns, List<FileColumn> numbers) {
        source = slice;
        file = table;
        wantedColumns = columns;
        wantedNumbers = numbers;
        skipsRest = false;
        rejections.clear();
        reported = 0;
    }

    /** Starts on the reader's next rows. */
    public void start(int count) {
        if (rows.length < count) {
            rows = new int[2 * count];
            places = new int[2 * count];
            narrowed = true;
        }
        for (int i = 0; narrowed && i < rows.length; i++) {
            rows[i] = i;
        }
        narrowed = false;
        size = count;
        serial++;
        loaded.clear();
        parsed.clear();
        rejected.clear();
    }

    public int size() {
        return size;
    }

    /** Returns the reader's number for each row that is left. */
    public int[] rows() {
        return rows;
    }

    public FileTable file() {
        return requireNonNull(file);
    }

    /** Returns the open file, which is another object for each slice. */
    public Source source() {
        return requireNonNull(source);
    }

    /** Returns one of the query's columns. */
    public FileColumn column(int index) {
        return wantedColumns.get(index);
    }

    /** Returns one of the query's numbers, none of which is {@link Numbers#INVALID}. */
    public Numbers number(int index) {
        return numbers(wantedNumbers.get(index));
    }

    /** Returns the columns of the whole rows, borrowed until the next call. */
    public List<FileColumn> fields() {
        fields.clear();
        file().listFields(this, fields);
        return fields;
    }

    /** Returns a column's values. Loading may reject rows, which stay until {@link #dropRejected}. */
    public Column values(FileColumn column) {
        if (column.loadedFor != serial) {
            try {
                column.load(this, column.values);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            column.loadedFor = serial;
            loaded.add(column.values);
        }
        return column.values;
    }

    /** As {@link #values}, with typed values as {@linkplain Scalars text}. */
    public Column text(FileColumn column) {
        Type type = column.field().type();
        if (!type.isFixed() && type.kind() != Type.Kind.BINARY) {
            return values(column);
        }
        if (column.text == null) {
            column.text = new FileColumn(Field.optional(column.field().name(), Type.DYNAMIC)) {
                @Override
                protected void load(Batch batch, Column into) {
                    Scalars.asText(batch.values(column), into);
                }
            };
        }
        return values(column.text);
    }

    /** Returns a column as it must be written to a table with a decimal mark. Loading it may reject rows. */
    public FileColumn withMark(FileColumn column, byte mark) {
        FileColumn known = mark == '.' ? column.withPoints : column.withCommas;
        if (known != null) {
            return known;
        }
        Type type = column.field().type();
        try {
            boolean typedNumbers = type.kind() == Type.Kind.DYNAMIC || type.valueKind() == Column.NUMBER;
            known = column.looksNumeric() || (typedNumbers && mark != '.')
                    ? new Remarked(column, givenStyle, mark)
                    : column;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (mark == '.') {
            column.withPoints = known;
        } else {
            column.withCommas = known;
        }
        return known;
    }

    /** Returns a column's values as numbers, or as {@link Numbers#INVALID}. */
    public Numbers numbers(FileColumn column) {
        if (column.numbers == null) {
            column.numbers = new Numbers();
        }
        Numbers numbers = column.numbers;
        if (numbers.readFor != serial) {
            numberReader.read(this, column, numbers);
            numbers.readFor = serial;
            parsed.add(numbers);
        }
        return numbers;
    }

    /** As {@link #numbers}, and rejects each row whose value is none. */
    public Numbers requireNumbers(FileColumn column) {
        Numbers numbers = numbers(column);
        for (int i = 0; numbers.hasInvalid && i < size; i++) {
            if (numbers.scales()[i] == Numbers.INVALID || numbers.scales()[i] == Numbers.IN_DOUBT) {
                rejectNumber(column, i);
            }
        }
        return numbers;
    }

    /** Rejects a row, saying why its value is no number. */
    public void rejectNumber(FileColumn column, int index) {
        reject(index, numberReader.describe(this, column, index));
    }

    public long offset(int index) {
        return file().offset(rows[index]);
    }

    /** Returns a row's file and its line or number, for a message. It may read the file up to there. */
    public String place(int index) {
        return file().form().format() == Table.Format.PARQUET
                ? source().place(Messages.parquetRow(offset(index)))
                : source().place(offset(index));
    }

    /** Marks a row as bad. */
    public void reject(int index, String cause) {
        if (!rejected.get(index)) {
            rejected.set(index);
            rejectAt(offset(index), cause);
        }
    }

    /** Notes a bad row that never came into a batch. */
    public void rejectAt(long offset, String cause) {
        rejections.add(new Rejection(offset, cause));
    }

    public void dropRejected() {
        if (!rejected.isEmpty()) {
            for (int i = 0; i < size; i++) {
                places[i] = i;
            }
            retain(size);
        }
    }

    /** Returns an array in which to list the places of the rows to {@link #retain}, in order. */
    public int[] places() {
        return places;
    }

    /** Keeps the rows at the first so many {@link #places}, unless they are rejected. Returns how many others were not. */
    public int retain(int count) {
        int kept = rejected.isEmpty() ? count : 0;
        for (int i = kept; i < count; i++) {
            places[kept] = places[i];
            kept += rejected.get(places[i]) ? 0 : 1;
        }
        int others = size - kept - rejected.cardinality();
        rejected.clear();
        if (kept < size) {
            for (int i = 0; i < kept; i++) {
                rows[i] = rows[places[i]];
            }
            for (int i = 0; i < loaded.size(); i++) {
                loaded.get(i).retain(places, kept);
            }
            for (int i = 0; i < parsed.size(); i++) {
                parsed.get(i).retain(places, kept);
            }
            size = kept;
            narrowed = true;
        }
        return others;
    }

    public int pendingRejections() {
        return rejections.size() - reported;
    }

    /** Passes on the bad rows before an offset, in the file's order. */
    public void reportRejections(long before, Records<?> records) {
        if (reported == 0) {
            Collections.sort(rejections);
        }
        while (reported < rejections.size() && rejections.get(reported).offset() < before) {
            Rejection next = rejections.get(reported++);
            records.reject(next.offset(), next.cause());
        }
        if (reported == rejections.size()) {
            rejections.clear();
            reported = 0;
        }
    }

    /** Tells the reader that no more rows of this slice are wanted. */
    public void skipRest() {
        skipsRest = true;
    }

    public boolean skipsRest() {
        return skipsRest;
    }
}
