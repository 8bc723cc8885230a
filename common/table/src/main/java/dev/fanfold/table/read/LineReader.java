package dev.fanfold.table.read;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.BlockReader;
import dev.fanfold.api.unstable.read.Delimiter;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.value.BinaryFiles;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's lines as the rows of one column. LF ends a line, or CR in a file that has no LF. The CR of a CRLF is in
 * the raw row and not in the value.
 */
final class LineReader extends FileColumn implements RowReader {
    private static final int BATCH_ROWS = 2048;
    private static final int HEAD_BYTES = 1 << 10;

    private final Delimiter delimiter;
    private final List<String> names;
    private final boolean checked;
    private final Buffers buffers;
    private Source source;
    private byte[] block = {};
    private long blockOffset;

    /** What the files of one task share. */
    static final class Buffers {
        private final Map<Delimiter, BlockReader> blocks = new EnumMap<>(Delimiter.class);

        /** Row {@code i} lies from {@code starts[i]} up to the line end before {@code starts[i + 1]}. */
        private final int[] starts = new int[BATCH_ROWS + 1];
    }

    private LineReader(Source source, Delimiter delimiter, Query query, Buffers buffers) {
        super(Field.optional(PlainText.COLUMN, Type.STRING));
        this.source = source;
        this.delimiter = delimiter;
        this.buffers = buffers;
        checked = query.plainText().checked();
        // Among tables, a text file stands for the one column that is wanted of them.
        List<String> wanted = query.table().columns();
        boolean standsIn = query.plainText().choice() == PlainText.Choice.TXT && wanted.size() == 1;
        names = List.of(standsIn ? ColumnFunction.innermost(wanted.get(0)) : PlainText.COLUMN);
    }

    /** Returns null for an empty file. */
    static @Nullable RowReader open(Source source, Query query, Buffers buffers) throws IOException {
        try (InputStream in = source.open(source.start(), source.end())) {
            byte[] bytes = in.readNBytes(HEAD_BYTES);
            if (bytes.length == 0) {
                return null;
            }
            BinaryFiles.refuse(source, bytes, bytes.length);
            for (long seen = 0; bytes.length > 0 && seen <= source.maxRecordBytes(); seen += bytes.length) {
                if (Bytes.indexOf(bytes, 0, bytes.length, (byte) '\n') >= 0) {
                    return new LineReader(source, Delimiter.LF, query, buffers);
                }
                bytes = in.readNBytes(16 * HEAD_BYTES);
            }
        }
        return new LineReader(source, Delimiter.ANY_LINE_END, query, buffers);
    }

    @Override
    public void use(Source next) {
        source = next;
    }

    @Override
    public Form form() {
        return Form.LINES;
    }

    @Override
    public @Nullable FileColumn find(String name) {
        return ColumnNames.find(name, names).isEmpty() ? null : this;
    }

    @Override
    public void require(List<String> wanted) {
        if (wanted.stream().allMatch(name -> find(name) == null)) {
            throw Messages.failure(
                    source,
                    "it is read as lines, so its only column is '" + PlainText.COLUMN + "', and there is no "
                            + Messages.quote(wanted.get(wanted.size() - 1)) + ".");
        }
    }

    @Override
    public void listFields(Batch batch, List<FileColumn> into) {
        into.add(this);
    }

    @Override
    public boolean hasFixedFields() {
        return true;
    }

    @Override
    public boolean raw(int row, Text into) {
        into.set(block, buffers.starts[row], buffers.starts[row + 1] - 1 - buffers.starts[row]);
        return true;
    }

    @Override
    public long offset(int row) {
        return blockOffset + buffers.starts[row];
    }

    @Override
    public long boundary(long position) throws IOException {
        return delimiter.boundary(source, position);
    }

    @Override
    public void read(long from, long to, Batches batches) throws Exception {
        buffers.blocks.computeIfAbsent(delimiter, BlockReader::new).read(source, from, to, (bytes, length, offset) -> {
            block = bytes;
            blockOffset = offset;
            for (int at = 0, rows; at < length; at = buffers.starts[rows]) {
                rows = index(at, length);
                if (!batches.accept(rows)) {
                    return false;
                }
            }
            return true;
        });
    }

    @Override
    protected void load(Batch batch, Column into) {
        into.reset(Type.STRING, batch.size()).borrow(block);
        Arrays.fill(into.kinds(), 0, batch.size(), Column.TEXT);
        int[] rows = batch.rows();
        int[] lineStarts = buffers.starts;
        int[] starts = into.starts();
        int[] ends = into.ends();
        for (int i = 0; i < into.size(); i++) {
            starts[i] = lineStarts[rows[i]];
            int end = lineStarts[rows[i] + 1] - 1;
            ends[i] = end > starts[i] && block[end - 1] == '\r' ? end - 1 : end;
        }
        if (checked && into.size() > 0 && Utf8.firstInvalid(block, starts[0], ends[into.size() - 1]) >= 0) {
            rejectInvalid(batch, into);
        }
    }

    private void rejectInvalid(Batch batch, Column lines) {
        for (int i = 0; i < lines.size(); i++) {
            int invalid = Utf8.firstInvalid(block, lines.starts()[i], lines.ends()[i]);
            if (invalid >= 0) {
                batch.reject(i, Utf8.describeInvalid(block[invalid]));
            }
        }
    }

    /** Finds some lines, and returns how many. */
    private int index(int from, int to) {
        int[] starts = buffers.starts;
        byte otherEnd = (byte) (delimiter == Delimiter.LF ? '\n' : '\r');
        starts[0] = from;
        int rows = 0;
        for (int at = from; at < to && rows < BATCH_ROWS; starts[++rows] = at) {
            int end = Bytes.indexOfEither(block, at, to, (byte) '\n', otherEnd);
            at = 1 + (end < 0 ? to : end);
        }
        return rows;
    }
}
