package dev.fanfold.table.read;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.parquet.ParquetFile;
import dev.fanfold.table.parquet.ParquetRows;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one Parquet file. Nothing of Parquet's libraries is loaded before this class is. */
final class ParquetReader implements RowReader {
    private final ParquetFile file;
    private final Map<List<String>, FileColumn> columns = new HashMap<>();
    private final List<FileColumn> topColumns = new ArrayList<>();
    private Source source;
    private @Nullable ParquetRows rows;

    private ParquetReader(Source source, ParquetFile file) {
        this.source = source;
        this.file = file;
    }

    static RowReader open(Source source) throws IOException {
        if (source.end() == Long.MAX_VALUE) {
            throw Messages.failure(
                    source,
                    "this is a Parquet file inside a compressed one, and Parquet cannot be read from front to back. Decompress it first.");
        }
        return new ParquetReader(source, ParquetFile.open(source));
    }

    @Override
    public void use(Source next) {
        source = next;
    }

    @Override
    public Form form() {
        return Form.PARQUET;
    }

    @Override
    public @Nullable FileColumn find(String name) {
        return find(name, file.fields(), List.of());
    }

    /** A field with the whole name wins over one inside a struct. */
    private @Nullable FileColumn find(String name, List<Field> fields, List<String> parents) {
        Field whole = named(name, fields);
        if (whole != null) {
            return column(parents, whole);
        }
        FileColumn found = null;
        for (int dot = name.indexOf('.'); dot >= 0 && found == null; dot = name.indexOf('.', dot + 1)) {
            Field outer = named(name.substring(0, dot), fields);
            if (outer != null && outer.type().kind() == Type.Kind.STRUCT) {
                found = find(name.substring(dot + 1), outer.type().children(), pathOf(parents, outer));
            }
        }
        return found;
    }

    private @Nullable Field named(String name, List<Field> fields) {
        List<Integer> places = ColumnNames.find(name, namesOf(fields));
        if (places.size() > 1) {
            throw Messages.failure(
                    source,
                    places.size() + " columns are called " + Messages.quote(name) + ". The columns are "
                            + Messages.list(namesOf(fields)) + ".");
        }
        return places.isEmpty() ? null : fields.get(places.get(0));
    }

    @Override
    public void require(List<String> names) {
        for (String name : names) {
            if (find(name) != null) {
                return;
            }
        }
        throw Messages.failure(
                source,
                "there is no column " + Messages.quote(names.get(names.size() - 1)) + ". The columns are "
                        + Messages.list(namesOf(file.fields())) + "." + Messages.IF_MISSING);
    }

    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        while (topColumns.size() < file.fields().size()) {
            topColumns.add(column(List.of(), file.fields().get(topColumns.size())));
        }
        into.addAll(topColumns);
    }

    @Override
    public boolean hasFixedFields() {
        return true;
    }

    @Override
    public boolean raw(int row, Text into) {
        return false;
    }

    @Override
    public long offset(int row) {
        return requireNonNull(rows).firstRow() + row;
    }

    @Override
    public long boundary(long position) {
        return file.boundary(position);
    }

    long groupAt(long position) {
        return file.groupAt(position);
    }

    @Override
    public void read(long from, long to, Batches batches) throws Exception {
        ParquetRows open = file.rows(source, from, to);
        rows = open;
        for (int count; (count = open.next()) > 0 && batches.accept(count); ) {}
    }

    private FileColumn column(List<String> parents, Field field) {
        Field own = parents.isEmpty() ? field : Field.optional(String.join(".", pathOf(parents, field)), field.type());
        return columns.computeIfAbsent(pathOf(parents, field), path -> new FileColumn(own) {
            @Override
            protected void load(Batch batch, Column into) throws IOException {
                if (batch.size() == 0) {
                    into.reset(field.type(), 0);
                    return;
                }
                requireNonNull(rows).read(path, into);
                if (batch.size() < into.size()) {
                    into.retain(batch.rows(), batch.size());
                }
            }
        });
    }

    private static List<String> pathOf(List<String> parents, Field field) {
        List<String> path = new ArrayList<>(parents);
        path.add(field.name());
        return path;
    }

    private static List<String> namesOf(List<Field> fields) {
        List<String> names = new ArrayList<>();
        fields.forEach(field -> names.add(field.name()));
        return names;
    }
}
