package dev.fanfold.engine.table;

import dev.fanfold.api.Row;
import dev.fanfold.engine.input.Records;
import dev.fanfold.engine.input.Source;
import java.io.IOException;

/** The two halves of a {@link dev.fanfold.engine.input.Format}, for one file whose kind is known. */
interface RowReader {
    long boundary(Source source, long position) throws IOException;

    void read(Source source, long from, long to, Records<Row> records) throws Exception;
}
