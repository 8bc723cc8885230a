package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.value.Column;
import java.util.List;

/**
 * Turns rows into the bytes that they travel as. For CSV, TSV and JSON Lines those are the lines themselves, so that a
 * row is formatted once, and the columns hold text. For Parquet the columns have their fields' types.
 */
public interface RowEncoder {
    /** Takes columns that are filled, and that do not change while their rows are appended. */
    void start(List<Column> columns);

    void append(int row, TextBuilder out);

    /** Appends the row that has the fields of one and then those of another, of which each has some. */
    void join(Text left, Text right, TextBuilder out);
}
