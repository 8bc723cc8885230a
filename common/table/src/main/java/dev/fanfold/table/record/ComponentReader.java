package dev.fanfold.table.record;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Row;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.json.JsonStrings;
import dev.fanfold.table.record.RecordType.Component;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.NumberStyle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one column of each batch into the values of one component, and rejects the rows where that fails. */
final class ComponentReader {
    private static final List<Text> NOT_FINITE = List.of(Text.of("NaN"), Text.of("Infinity"), Text.of("-Infinity"));

    private final String name;
    private final JavaType type;
    private final Kind kind;
    private final int place;
    private final boolean ownPart;
    private final Table.DecimalMark decimalMark;
    private final NullWords nulls;
    private final ScalarParser scalars;
    private final Text text = new Text();
    private final TextBuilder quoted = new TextBuilder();
    private @Nullable NestedReader nested;

    /** Are kept by the reader's numbers for the rows, which stay as they are when others are dropped. */
    private @Nullable Object[] values = {};

    private Table.Format format = Table.Format.AUTO;
    private boolean plainNumbers;

    /** Takes the component's place among the query's columns, and whether Fanfold wrote the files. */
    ComponentReader(Component component, int place, Table options, boolean ownPart) {
        name = component.name();
        type = component.type();
        kind = type.kind();
        this.place = place;
        this.ownPart = ownPart;
        decimalMark = options.decimalMark();
        nulls = new NullWords(options.nulls());
        scalars = new ScalarParser(type);
    }

    void load(Batch batch) {
        FileColumn source = batch.column(place);
        Form form = batch.file().form();
        format = form.format();
        boolean typed = scalars.takes(source.field().type()) && (nulls.isEmpty() || !kind.isNumber());
        Column column = typed ? batch.values(source) : batch.text(source);
        plainNumbers = !typed && kind.isNumber() && hasPlainNumbers(source, form);
        int[] rows = batch.rows();
        if (values.length < rows.length) {
            values = new Object[rows.length];
        }
        for (int i = 0; i < batch.size(); i++) {
            try {
                Object value = typed ? typed(column, i) : kind.isNumber() ? number(batch, column, i) : other(column, i);
                if (value == null && type.isPrimitive()) {
                    throw Mismatch.empty(name, type);
                }
                values[rows[i]] = type.wrap(value);
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                batch.reject(
                        i,
                        Mismatch.of(batch.text(source).get(i, text).toString(), name, type)
                                .reason());
            } catch (Mismatch e) {
                batch.reject(i, e.reason());
            }
        }
    }

    /** Gives away the value of one of the batch's {@linkplain Batch#rows rows}. */
    @Nullable
    Object take(int row) {
        Object value = values[row];
        values[row] = null;
        return value;
    }

    private @Nullable Object typed(Column column, int index) {
        return column.isNull(index) ? null : scalars.fromTyped(column, index);
    }

    private @Nullable Object number(Batch batch, Column column, int index) {
        // A table's numbers have no NaN, no sign of zero and no scale below zero.
        if (!kind.isInteger()
                && (plainNumbers || column.kinds()[index] == Column.NUMBER)
                && isPlainNumber(column.get(index, text))
                && !nulls.contains(text)) {
            return scalars.fromText(text, false);
        }
        Numbers numbers = batch.numbers(batch.column(place));
        int scale = numbers.scales()[index];
        if (scale >= 0) {
            return scalars.fromDigits(numbers.digits()[index], scale);
        }
        if (scale == Row.LARGE) {
            return scalars.fromNumber(requireNonNull(numbers.get(index)));
        }
        if (scale != Row.EMPTY) {
            batch.rejectNumber(batch.column(place), index);
        }
        return null;
    }

    private @Nullable Object other(Column column, int index) throws Mismatch {
        column.get(index, text);
        if (isForeignCsv() && text.isEmpty()) {
            // Few writers of CSV tell a null from an empty text.
            return type.optional() || !kind.isText() ? null : scalars.fromText(text, false);
        }
        if (column.isNull(index)) {
            return null;
        }
        boolean foreignJson = format == Table.Format.JSONL && !ownPart;
        boolean isString = column.kinds()[index] == Column.TEXT;
        if (kind.isScalar() && (isString || !foreignJson || !kind.isTime())) {
            return scalars.fromText(text, foreignJson);
        }
        if (isString) {
            JsonStrings.append(text, quoted.clear());
        }
        if (nested == null) {
            nested = new NestedReader(name);
        }
        return nested.read(isString ? quoted.text() : text, type, foreignJson);
    }

    private boolean isForeignCsv() {
        return format == Table.Format.CSV && !ownPart;
    }

    /** Returns whether a text that looks like one of Java's numbers is that number. A part may be a copy of any CSV. */
    private boolean hasPlainNumbers(FileColumn source, Form form) {
        if (isForeignCsv() || decimalMark == Table.DecimalMark.COMMA) {
            return false;
        }
        try {
            NumberStyle style = decimalMark == Table.DecimalMark.POINT ? NumberStyle.POINT : source.style();
            return style == NumberStyle.UNKNOWN ? form.delimiter() != ';' : style != NumberStyle.COMMA;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isPlainNumber(Text value) {
        for (int i = 0; i < value.length(); i++) {
            byte next = value.byteAt(i);
            if ((next < '0' || next > '9') && ".-+eE".indexOf(next) < 0) {
                return (kind == Kind.DOUBLE || kind == Kind.FLOAT) && NOT_FINITE.contains(value);
            }
        }
        return !value.isEmpty();
    }
}
