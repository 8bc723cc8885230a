package dev.fanfold.engine.table;

import dev.fanfold.api.Row;
import dev.fanfold.engine.input.Records;
import java.io.IOException;

/** The two halves of a {@link dev.fanfold.engine.input.Format}, for one file whose kind is known. */
interface RowReader {
    long boundary(long position) throws IOException;

    void read(long from, long to, Records<Row> records) throws Exception;
}
