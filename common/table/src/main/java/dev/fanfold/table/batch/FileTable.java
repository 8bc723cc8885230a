package dev.fanfold.table.batch;

import dev.fanfold.api.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file as a table, whatever its format. Rows are counted from the start of the batch that its reader is at. */
public interface FileTable {
    Form form();

    /** Returns the column with a name or a dotted path, or null if the file is known to have none. */
    @Nullable
    FileColumn find(String name);

    /** Fails the job, now or once that is known, unless the file has a column with one of the names. */
    void require(List<String> names);

    /** Adds the columns that make up the batch's whole rows. */
    void listFields(Batch batch, List<FileColumn> into);

    /** Returns whether {@link #listFields} gives the same for every batch. */
    boolean hasFixedFields();

    /** Points a text at a row as the file has it, and returns false if that is not as {@link Form#rawFields} says. */
    boolean raw(int row, Text into);

    /** Returns a number that grows from row to row in the file, and by which a message can find the row. */
    long offset(int row);
}
