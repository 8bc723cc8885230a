package dev.fanfold.table.read;

import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.FileTable;
import java.util.ArrayList;
import java.util.List;

/** A table whose rows are some chosen columns, under the names that they were chosen by. */
final class Selection extends TableView {
    private final List<FileColumn> chosen = new ArrayList<>();

    Selection(FileTable file, List<String> names, List<FileColumn> columns) {
        super(file);
        for (int i = 0; i < names.size(); i++) {
            chosen.add(columns.get(i).named(names.get(i)));
        }
    }

    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        into.addAll(chosen);
    }

    @Override
    public boolean hasFixedFields() {
        return true;
    }
}
