package dev.fanfold.table.read;

import dev.fanfold.api.Text;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.FileTable;
import dev.fanfold.table.batch.Form;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's table with something changed. What a subclass leaves alone is the file's own. */
abstract class TableView implements FileTable {
    final FileTable file;

    TableView(FileTable file) {
        this.file = file;
    }

    @Override
    public Form form() {
        return file.form().reshaped();
    }

    @Override
    public @Nullable FileColumn find(String name) {
        return file.find(name);
    }

    @Override
    public void require(List<String> names) {
        file.require(names);
    }

    @Override
    public boolean hasFixedFields() {
        return file.hasFixedFields();
    }

    @Override
    public boolean raw(int row, Text into) {
        return false;
    }

    @Override
    public long offset(int row) {
        return file.offset(row);
    }
}
