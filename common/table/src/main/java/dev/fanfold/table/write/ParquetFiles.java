package dev.fanfold.table.write;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.parquet.ParquetWriter;
import dev.fanfold.table.value.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parts of Parquet. There is at least one, so that even a table without rows has its schema. */
final class ParquetFiles implements TableFiles {
    /** Does not follow the task's memory, so that the bytes are the same on every machine. */
    private static final long ROW_GROUP_BYTES = 32 << 20;

    /** How many rows go into a part between two looks at its size. */
    private static final int STEP_ROWS = 64;

    private final Shape shape;
    private final Parts parts;
    private final String folder;
    private final PackedRows packed;
    private @Nullable OpenPart open;
    private long rowsInPart;
    private boolean wroteAny;

    private record OpenPart(Parts.Binary file, ParquetWriter writer) {}

    private ParquetFiles(Shape shape, Parts parts, String folder) {
        this.shape = shape;
        this.parts = parts;
        this.folder = folder;
        packed = new PackedRows(shape.fields());
    }

    static TableFiles open(Shape shape, Parts parts, String folder) {
        return new ParquetFiles(shape, parts, folder);
    }

    @Override
    public void write(Text row) {
        if (packed.unpack(row)) {
            flushUnpacked();
        }
    }

    @Override
    public void write(List<Column> columns, int rows) {
        int step = parts.partBytes() == Long.MAX_VALUE ? rows : STEP_ROWS;
        try {
            for (int from = 0, to; from < rows; from = to) {
                to = Math.min(rows, from + step);
                ParquetWriter writer = part().writer();
                writer.write(columns, from, to);
                rowsInPart += to - from;
                if (parts.partBytes() != Long.MAX_VALUE && writer.bytes() >= parts.partBytes()) {
                    finishPart();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() {
        flushUnpacked();
        try {
            if (open != null || (!wroteAny && !shape.fields().isEmpty())) {
                finishPart();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void flushUnpacked() {
        if (packed.hasUnpacked()) {
            List<Column> columns = packed.takeUnpacked();
            write(columns, columns.isEmpty() ? 1 : columns.get(0).size());
        }
    }

    private OpenPart part() {
        if (shape.fields().isEmpty()) {
            throw new BadInputException("The rows have no fields, and a Parquet file needs a column.");
        }
        if (open == null) {
            Parts.Binary file = parts.binary(folder, shape.format().suffix());
            open = new OpenPart(
                    file, new ParquetWriter(file.stream(), shape.fields(), parts.compression(), ROW_GROUP_BYTES));
        }
        return open;
    }

    private void finishPart() throws IOException {
        OpenPart part = part();
        try (ParquetWriter writer = part.writer()) {
            writer.finish();
        }
        part.file().finish(rowsInPart);
        open = null;
        rowsInPart = 0;
        wroteAny = true;
    }
}
