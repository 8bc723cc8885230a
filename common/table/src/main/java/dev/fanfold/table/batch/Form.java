package dev.fanfold.table.batch;

import dev.fanfold.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * How a file is written, as far as a job that writes its rows again needs to know.
 *
 * @param format never {@code AUTO}, and {@code CSV} for any delimiter
 * @param decimalMark the one that most likely starts the decimals of its numbers
 * @param named whether the file names its columns
 * @param header a CSV file's header as it is written, if it can stand above its raw rows
 * @param rawFields how many of the first fields a raw row holds: {@link #ALL}, or 0 if rows cannot be copied
 */
public record Form(
        Table.Format format,
        byte delimiter,
        byte decimalMark,
        boolean named,
        @Nullable String header,
        int rawFields) {
    public static final int ALL = Integer.MAX_VALUE;

    public static final Form JSON_LINES = new Form(Table.Format.JSONL, (byte) ',', (byte) '.', true, null, ALL);
    public static final Form PARQUET = new Form(Table.Format.PARQUET, (byte) ',', (byte) '.', true, null, 0);

    /** Plain lines are CSV of one column that nothing separates or quotes. */
    public static final Form LINES = new Form(Table.Format.CSV, (byte) '\n', (byte) '.', true, null, 1);

    public boolean isLines() {
        return delimiter == LINES.delimiter;
    }

    /** Returns the form of rows that have other fields than the file's own. */
    public Form reshaped() {
        return new Form(format, isLines() ? (byte) ',' : delimiter, decimalMark, named, null, 0);
    }
}
