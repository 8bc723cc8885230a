package dev.fanfold.table.write;

import dev.fanfold.api.Counter;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.value.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is written.
 *
 * @param fields their types matter only to Parquet
 * @param header the first line of CSV and TSV, or null for none
 * @param guardsFormulas whether a text that a spreadsheet would run gets a {@code '} before it
 * @param formulas counts such texts, guarded or not
 */
public record Shape(
        OutputFormat format,
        byte delimiter,
        byte decimalMark,
        List<Field> fields,
        @Nullable String header,
        boolean guardsFormulas,
        Counter formulas) {
    /** Returns the usual shape, with the fields' names as its header. */
    public static Shape of(
            OutputFormat format, byte delimiter, List<Field> fields, boolean guardsFormulas, Counter formulas) {
        Shape bare = new Shape(format, delimiter, (byte) '.', fields, null, guardsFormulas, formulas);
        return format.isDelimited() && !fields.isEmpty() ? bare.withHeader(new CsvEncoder(bare).header()) : bare;
    }

    public Shape withHeader(@Nullable String line) {
        return new Shape(format, delimiter, decimalMark, fields, line, guardsFormulas, formulas);
    }

    public Shape withDecimalMark(byte mark) {
        return new Shape(format, delimiter, mark, fields, header, guardsFormulas, formulas);
    }

    /** Returns whether the rows are plain lines, which are only ever copied. */
    public boolean isLines() {
        return delimiter == Form.LINES.delimiter();
    }

    /** Returns an encoder for a run of the fields, whose rows can be {@linkplain RowEncoder#join joined} into whole ones. */
    public RowEncoder encoder(int from, int to) {
        return switch (format) {
            case CSV, TSV -> new CsvEncoder(this);
            case JSONL -> new JsonEncoder(fields.subList(from, to));
            case PARQUET -> new PackedRows(fields.subList(from, to));
        };
    }

    public RowEncoder encoder() {
        return encoder(0, fields.size());
    }
}
