package dev.fanfold.table.batch;

import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One column of one file, or a value that is computed from one. A {@link Batch} loads it when it is first asked for. */
public abstract class FileColumn {
    final Column values = new Column();
    long loadedFor = -1;

    @Nullable
    FileColumn text;

    @Nullable
    Numbers numbers;

    @Nullable
    FileColumn withPoints;

    @Nullable
    FileColumn withCommas;

    private final Field field;

    protected FileColumn(Field field) {
        this.field = field;
    }

    /** Returns its name and its type, which is known without loading anything if the file declares it. */
    public final Field field() {
        return field;
    }

    /** Returns false only if loading never rejects a row, and so can wait until the values are wanted. */
    public boolean mayReject() {
        return true;
    }

    /** Returns whether it lies past the columns that every row of a CSV file has, and is listed only where it is used. */
    public boolean isSurplus() {
        return false;
    }

    /** Fills a column with the values of the batch's {@linkplain Batch#rows rows}. It may reject some. */
    protected abstract void load(Batch batch, Column into) throws IOException;

    /** Returns how the file writes numbers in this column. It may take reading, so ask only if a value needs it. */
    public NumberStyle style() throws IOException {
        return NumberStyle.LIKELY_POINT;
    }

    /** Returns whether this is a column without a type whose first values are all numbers. */
    public boolean looksNumeric() throws IOException {
        return false;
    }

    /** Returns the currency or percent sign of the column's numbers, or {@link NumberParser#NO_UNIT}. */
    public int unit() throws IOException {
        return NumberParser.NO_UNIT;
    }

    /** Returns a column of which no row has a value. */
    public static FileColumn absent(String name) {
        return new FileColumn(Field.optional(name, Type.DYNAMIC)) {
            @Override
            protected void load(Batch batch, Column into) {
                into.resetToNulls(Type.DYNAMIC, batch.size(), Column.ABSENT);
            }
        };
    }

    /** Returns this column under another name, with a null in each row that lacks it. */
    public final FileColumn named(String name) {
        FileColumn original = this;
        return new FileColumn(new Field(name, field.type(), field.required())) {
            @Override
            protected void load(Batch batch, Column into) {
                Column column = batch.values(original);
                byte[] kinds = into.resetTo(column, column.type()).kinds();
                for (int i = 0; i < into.size(); i++) {
                    kinds[i] = (byte) Math.max(kinds[i], Column.NULL);
                }
            }

            @Override
            public NumberStyle style() throws IOException {
                return original.style();
            }

            @Override
            public boolean looksNumeric() throws IOException {
                return original.looksNumeric();
            }

            @Override
            public int unit() throws IOException {
                return original.unit();
            }
        };
    }
}
