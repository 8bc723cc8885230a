package dev.fanfold.table.read;

import dev.fanfold.api.Text;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.FileTable;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.HiveFolders;
import dev.fanfold.table.value.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table with a column for each {@code NAME=value} folder of its file. A column of the file's own with that name wins. */
final class PathColumns extends TableView {
    private final List<String> names;
    private final List<FileColumn> constants = new ArrayList<>();
    private final Map<FileColumn, FileColumn> filled = new HashMap<>();

    private PathColumns(FileTable file, Map<String, @Nullable Text> folders) {
        super(file);
        names = new ArrayList<>(folders.keySet());
        for (String name : names) {
            constants.add(new Constant(name, folders.get(name)));
        }
    }

    static FileTable around(FileTable file, Text path) {
        Map<String, @Nullable Text> folders = HiveFolders.parse(path);
        return folders.isEmpty() ? file : new PathColumns(file, folders);
    }

    @Override
    public @Nullable FileColumn find(String name) {
        FileColumn own = file.find(name);
        List<Integer> places = ColumnNames.find(name, names);
        if (places.isEmpty()) {
            return own;
        }
        return own == null ? constants.get(places.get(0)) : filled(own, constants.get(places.get(0)));
    }

    @Override
    public void require(List<String> wanted) {
        for (String name : wanted) {
            if (!ColumnNames.find(name, names).isEmpty()) {
                return;
            }
        }
        file.require(wanted);
    }

    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        file.listFields(batch, into);
        int own = into.size();
        // Before its first row, a file of JSON Lines has no columns for these to follow.
        if (own == 0 && batch.size() == 0) {
            return;
        }
        for (FileColumn constant : constants) {
            int place = 0;
            while (place < own && !isNamedAs(into.get(place), constant)) {
                place++;
            }
            if (place < own) {
                into.set(place, filled(into.get(place), constant));
            } else {
                into.add(constant);
            }
        }
    }

    /** In JSON Lines, another letter case is another field. */
    private static boolean isNamedAs(FileColumn own, FileColumn constant) {
        String name = own.field().name();
        return own.field().type().kind() == Type.Kind.DYNAMIC
                ? name.equals(constant.field().name())
                : name.equalsIgnoreCase(constant.field().name());
    }

    /** In JSON Lines, each row decides for itself whether it has the column. */
    private FileColumn filled(FileColumn own, FileColumn constant) {
        if (own.field().type().kind() != Type.Kind.DYNAMIC) {
            return own;
        }
        return filled.computeIfAbsent(own, unused -> new FileColumn(own.field()) {
            private final Text value = new Text();

            @Override
            protected void load(Batch batch, Column into) {
                Column given = batch.values(own);
                Column fallback = batch.values(constant);
                into.reset(given.hasValues() ? Type.DYNAMIC : Type.UNTYPED, batch.size());
                for (int i = 0; i < batch.size(); i++) {
                    Column chosen = given.kinds()[i] == Column.ABSENT ? fallback : given;
                    into.builder().append(chosen.get(i, value));
                    into.end(i, chosen.kinds()[i]);
                }
            }
        });
    }

    private static final class Constant extends FileColumn {
        private final @Nullable Text value;

        Constant(String name, @Nullable Text value) {
            super(Field.optional(name, Type.UNTYPED));
            this.value = value;
        }

        @Override
        protected void load(Batch batch, Column into) {
            into.resetToNulls(Type.UNTYPED, batch.size(), value == null ? Column.NULL : Column.TEXT);
            if (value != null) {
                into.borrow(value.array());
                Arrays.fill(into.ends(), 0, batch.size(), value.length());
            }
        }
    }
}
