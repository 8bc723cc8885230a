package dev.fanfold.table.cells;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.parquet.ParquetFile;
import dev.fanfold.table.parquet.ParquetRows;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Scalars;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The cells of Parquet, as CSV would have them. */
public final class ParquetCells implements CellReader {
    private final int maxColumns;
    private List<String> names = List.of();

    /** Makes one that leaves the columns after so many unread, and out of its rows. */
    public ParquetCells(int maxColumns) {
        this.maxColumns = maxColumns;
    }

    @Override
    public boolean read(Source file, Rows rows) throws IOException {
        ParquetFile parquet = ParquetFile.open(file);
        names = parquet.fields().stream().map(Field::name).toList();
        List<String> wanted = names.subList(0, Math.min(names.size(), maxColumns));
        List<Column> values = Stream.generate(Column::new).limit(wanted.size()).toList();
        ParquetRows batches = parquet.rows(file, 0, file.end());
        for (int count; (count = batches.next()) > 0; ) {
            List<Column> texts = new ArrayList<>();
            for (int i = 0; i < wanted.size(); i++) {
                batches.read(List.of(wanted.get(i)), values.get(i));
                texts.add(Scalars.asText(values.get(i), new Column()));
            }
            for (int row = 0; row < count; row++) {
                if (!rows.accept(cells(texts, row))) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    public List<String> names() {
        return names;
    }

    private static List<String> cells(List<Column> texts, int row) {
        return texts.stream()
                .map(column ->
                        column.isNull(row) ? "" : column.get(row, new Text()).toString())
                .toList();
    }
}
