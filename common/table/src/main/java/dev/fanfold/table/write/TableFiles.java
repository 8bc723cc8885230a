package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.value.Column;
import java.util.List;

/** The parts of a table that one task writes to one folder. */
interface TableFiles {
    static TableFiles open(Shape shape, Parts parts, String folder) {
        return shape.format() == OutputFormat.PARQUET
                ? ParquetFiles.open(shape, parts, folder)
                : new LineFiles(shape, parts, folder);
    }

    /** Takes a row from the shape's encoder. */
    void write(Text row);

    /** Takes columns as the shape's encoder does. */
    void write(List<Column> columns, int rows);

    void finish();
}
