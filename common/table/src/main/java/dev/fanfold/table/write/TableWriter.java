package dev.fanfold.table.write;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.value.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows of one table. Rows with partitions are sorted by their folders first, in bounded memory, so that
 * only one file is open at a time, however many folders there are.
 */
public final class TableWriter {
    private final Shape shape;
    private final Parts parts;
    private final String root;
    private final Hooks.@Nullable Grouper byFolder;
    private final RowEncoder encoder;
    private final TextBuilder scratch = new TextBuilder();
    private final Text folder = new Text();
    private final Text bareRow = new Text();
    private @Nullable Text openFolder;
    private @Nullable TableFiles files;

    /**
     * @param root the table's folder in the output, as {@link Parts} takes it
     * @param byFolder null unless the rows are {@linkplain Routes routed}
     */
    public TableWriter(Shape shape, Parts parts, String root, Hooks.@Nullable Grouper byFolder) {
        this.shape = shape;
        this.parts = parts;
        this.root = root;
        this.byFolder = byFolder;
        encoder = shape.encoder();
        files = byFolder == null ? TableFiles.open(shape, parts, root) : null;
    }

    /** Refuses what standard output cannot take. */
    public static void requireDirectory(Hooks hooks, @Nullable OutputFormat format, boolean partitioned) {
        if (hooks.writesStream() && (partitioned || format == OutputFormat.PARQUET)) {
            throw new UsageException((partitioned ? "Partitions are folders" : "Parquet is written as files")
                    + ", so the job needs an output directory. Add -o DIR.");
        }
    }

    /** Takes an encoded row, which is routed if the table has partitions. */
    public void write(Text row) {
        if (byFolder == null) {
            requireNonNull(files).write(row);
        } else {
            Routes.split(row, folder, bareRow);
            byFolder.put(folder, bareRow);
        }
    }

    /** Takes columns as the shape's encoder does, and routes that have been started on the same rows if there are partitions. */
    public void write(List<Column> columns, int rows, @Nullable Routes routes) {
        if (byFolder == null) {
            requireNonNull(files).write(columns, rows);
            return;
        }
        encoder.start(columns);
        for (int row = 0; row < rows; row++) {
            requireNonNull(routes).append(row, scratch.clear());
            encoder.append(row, scratch);
            write(scratch.text());
        }
    }

    public void finish() {
        if (byFolder != null) {
            byFolder.drain((name, row) -> {
                if (files == null || !name.equals(openFolder)) {
                    finishFolder();
                    openFolder = name.copy();
                    files = TableFiles.open(shape, parts, root + name);
                }
                files.write(row);
            });
        }
        finishFolder();
    }

    private void finishFolder() {
        if (files != null) {
            files.finish();
        }
    }
}
