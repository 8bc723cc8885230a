package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Column;
import java.io.IOException;

/** Reads the rows of a field that no list or map encloses. */
interface FieldReader {
    /** Moves to the first row of a row group, and reads nothing yet. */
    void start(RowGroup group);

    void skip(long rows) throws IOException;

    /** Reads up to {@link LeafReader#BATCH} rows, whose bytes are lent until the next call. */
    void read(int rows, Column into) throws IOException;
}
