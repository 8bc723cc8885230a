package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The schema and row groups of a Parquet file. It holds no stream and never changes, so threads may share it. */
public final class ParquetFile {
    private final Footer footer;
    private final long[] starts;
    private final long size;

    private ParquetFile(Footer footer, long size) {
        this.footer = footer;
        this.size = size;
        starts = new long[footer.groups().size()];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = footer.groups().get(i).start();
        }
    }

    /**
     * Reads the footer.
     *
     * @throws dev.fanfold.api.BadInputException if the file is cut short, damaged, encrypted or past a limit
     */
    public static ParquetFile open(Source source) throws IOException {
        try {
            return new ParquetFile(Footer.read(source), source.end());
        } catch (Refusal e) {
            throw Messages.failure(source, e.reason());
        }
    }

    /** Returns the top-level columns. */
    public List<Field> fields() {
        return footer.root().type().children();
    }

    /** Returns the start of the first row group at or after a position, or the file's size past the last. */
    public long boundary(long position) {
        return startOf(firstFrom(position));
    }

    /** Returns the boundary that starts the row group that holds a position, or else the nearest one. */
    public long groupAt(long position) {
        return startOf(Math.max(0, firstFrom(Math.min(position, size) + 1) - 1));
    }

    /** Returns the rows of the row groups between two boundaries. */
    public ParquetRows rows(Source source, long from, long to) {
        return new ParquetRows(source, footer.root(), footer.groups().subList(firstFrom(from), firstFrom(to)));
    }

    private int firstFrom(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 1;
    }

    private long startOf(int group) {
        return group < starts.length ? starts[group] : size;
    }
}
