package dev.fanfold.table.cells;

import dev.fanfold.api.unstable.read.Source;
import java.io.IOException;
import java.util.List;

/** Reads the files of one table, one after another. A null is an empty cell. */
public interface CellReader {
    /** Takes rows. */
    @FunctionalInterface
    interface Rows {
        /** Returns whether it wants the next. A row may have more or fewer cells than there are names. */
        boolean accept(List<String> cells) throws IOException;
    }

    /**
     * Passes on a file's rows, and returns false if they were stopped.
     *
     * @throws dev.fanfold.api.BadInputException if the file is not of this format, or a row is too long
     */
    boolean read(Source file, Rows rows) throws IOException;

    /** Returns the names of the columns that have been met so far; none if the table has no header. */
    List<String> names();
}
