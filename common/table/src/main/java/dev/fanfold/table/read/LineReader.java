package dev.fanfold.table.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.Counter;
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
import dev.fanfold.table.query.Leeway;
import dev.fanfold.table.query.PlainText;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's lines as the rows of one column. LF ends a line, or CR in a file that has no LF. The CR of a CRLF is in
 * the raw row and not in the value.
 */
final class LineReader extends FileColumn implements RowReader {
    private static final int BATCH_BYTES = 32 << 10;
    private static final int HEAD_BYTES = 1 << 10;
    private static final String LIKE_CSV =
            "Note: files read as lines, with no header, though they look like CSV (see --format and --lines)";

    private final Delimiter delimiter;
    private final List<String> names;
    private final boolean checked;
    private final Counter ifLikeCsv;
    private final Buffers buffers;
    private Source source;
    private byte[] block = {};
    private long blockOffset;

    /** What the files of one task share. */
    static final class Buffers {
        private final Map<Delimiter, BlockReader> blocks = new EnumMap<>(Delimiter.class);

        /** Row {@code i} lies from {@code starts[i]} up to the line end before {@code starts[i + 1]}. */
        private final int[] starts = new int[BATCH_BYTES + 3];
    }

    private LineReader(Source source, Delimiter delimiter, Leeway leeway, Buffers buffers, Counter ifLikeCsv) {
        super(Field.optional(PlainText.COLUMN, Type.STRING));
        this.source = source;
        this.delimiter = delimiter;
        this.buffers = buffers;
        this.ifLikeCsv = ifLikeCsv;
        checked = !leeway.invalidLines();
        // Among tables, a text file stands for the column that is wanted of them.
        names = List.of(
                leeway.alternatives().isEmpty()
                        ? PlainText.COLUMN
                        : ColumnFunction.innermost(leeway.alternatives().get(0)));
    }

    /** Returns null for a file that is empty or is not to be read as lines. */
    static @Nullable LineReader open(Source source, Leeway leeway, Buffers buffers, Function<String, Counter> counters)
            throws IOException {
        PlainText.Named named = leeway.lines() == PlainText.ALL
                ? PlainText.Named.TEXT
                : PlainText.Named.of(source.file().name());
        boolean inDoubt = named == PlainText.Named.NEITHER && leeway.lines() == PlainText.UNLESS_TABLE;
        if (named != PlainText.Named.TEXT && !inDoubt) {
            return null;
        }
        try (InputStream in = source.open(source.start(), source.end())) {
            byte[] bytes = in.readNBytes(HEAD_BYTES);
            String head = new String(bytes, ISO_8859_1);
            if (head.isEmpty() || (inDoubt && startsWithObject(head))) {
                return null;
            }
            BinaryFiles.refuse(source, bytes, bytes.length);
            Counter ifLikeCsv = inDoubt && looksLikeCsv(head) ? counters.apply(LIKE_CSV) : amount -> {};
            for (long seen = 0; bytes.length > 0 && seen <= source.maxRecordBytes(); seen += bytes.length) {
                if (Bytes.indexOf(bytes, 0, bytes.length, (byte) '\n') >= 0) {
                    return new LineReader(source, Delimiter.LF, leeway, buffers, ifLikeCsv);
                }
                bytes = in.readNBytes(16 * HEAD_BYTES);
            }
            return new LineReader(source, Delimiter.ANY_LINE_END, leeway, buffers, ifLikeCsv);
        }
    }

    private static boolean startsWithObject(String head) {
        String text = head.stripLeading();
        return text.startsWith("{") && text.substring(1).stripLeading().startsWith("\"");
    }

    /** Returns whether the first three lines each have as many of one delimiter. */
    private static boolean looksLikeCsv(String head) {
        List<String> lines = head.lines().limit(3).toList();
        for (String delimiter : List.of(",", ";", "\t")) {
            Set<Integer> counts = new HashSet<>();
            lines.forEach(line ->
                    counts.add(line.length() - line.replace(delimiter, "").length()));
            if (lines.size() == 3 && counts.size() == 1 && !counts.contains(0)) {
                return true;
            }
        }
        return false;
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
        ifLikeCsv.add(from == source.start() ? 1 : 0);
        buffers.blocks.computeIfAbsent(delimiter, BlockReader::new).read(source, from, to, (bytes, length, offset) -> {
            block = bytes;
            blockOffset = offset;
            int end = length;
            if (bytes[end - 1] != '\n' && (delimiter == Delimiter.LF || bytes[end - 1] != '\r')) {
                bytes[end++] = '\n';
            }
            for (int at = 0, lineStart = 0; at < end; at += BATCH_BYTES) {
                int rows = index(lineStart, at, Math.min(end, at + BATCH_BYTES));
                lineStart = buffers.starts[rows];
                if (rows > 0 && !batches.accept(rows)) {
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

    /** Finds the lines that end in a range, of which the first starts before it or with it, and returns how many. */
    private int index(int lineStart, int from, int to) {
        int[] starts = buffers.starts;
        starts[0] = lineStart;
        int rows = 0;
        for (int at = from; at < to; at += Long.SIZE) {
            long ends = Bytes.maskOf(block, at, (byte) '\n')
                    | (delimiter == Delimiter.LF ? 0 : Bytes.maskOf(block, at, (byte) '\r'));
            ends &= -1L >>> (Long.SIZE - Math.min(Long.SIZE, to - at));
            int total = rows + Long.bitCount(ends);
            // Two a turn, so that most blocks need one turn. Those past the total are overwritten or never read.
            do {
                starts[rows + 1] = at + Long.numberOfTrailingZeros(ends) + 1;
                ends &= ends - 1;
                starts[rows + 2] = at + Long.numberOfTrailingZeros(ends) + 1;
                ends &= ends - 1;
                rows += 2;
            } while (rows < total);
            rows = total;
        }
        return rows;
    }
}
