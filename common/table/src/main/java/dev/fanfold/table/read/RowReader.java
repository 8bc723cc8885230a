package dev.fanfold.table.read;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.FileTable;
import java.io.IOException;

/** Reads one file whose format is known. It may be given the file several times, each time as another source. */
interface RowReader extends FileTable {
    /** Takes a reader's rows. */
    interface Batches {
        /** Takes the next rows, and returns whether more are wanted. */
        boolean accept(int rows) throws Exception;

        /** Takes a row that cannot be read. Returns whether so many wait that the rows so far should be passed on. */
        boolean reject(long offset, String cause);
    }

    /** Is called before anything else is done with a source. */
    void use(Source source);

    long boundary(long position) throws IOException;

    /** Passes on the rows between two boundaries. All wanted columns have been found before. */
    void read(long from, long to, Batches batches) throws Exception;
}
