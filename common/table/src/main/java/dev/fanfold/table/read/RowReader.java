package dev.fanfold.table.read;

import dev.fanfold.api.Row;
import dev.fanfold.api.unstable.read.Records;
import dev.fanfold.api.unstable.read.Source;
import java.io.IOException;

/** The two halves of a {@link dev.fanfold.api.unstable.read.Format}, for one file whose kind is known. */
interface RowReader {
    long boundary(Source source, long position) throws IOException;

    void read(Source source, long from, long to, Records<Row> records) throws Exception;
}
