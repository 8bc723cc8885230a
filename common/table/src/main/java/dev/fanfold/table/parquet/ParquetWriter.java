package dev.fanfold.table.parquet;

import dev.fanfold.api.BadInputException;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes a Parquet file. All leaves end their pages at the same rows, which the rows alone decide, so the bytes do not
 * depend on how the rows are cut into calls. A value that its type cannot hold throws {@link BadInputException}.
 */
public final class ParquetWriter implements AutoCloseable {
    private static final int PAGE_ROWS = 1 << 14;
    private static final int GROUP_ROWS = 1 << 18;

    /** For the pages of all leaves together. */
    private static final int MAX_PAGE_BYTES = 8 << 20;

    private static final int FOOTER_BYTES_PER_CHUNK = 80;

    private final OutputStream out;
    private final SchemaWriter schema;
    private final List<Node> columns;
    private final List<LeafWriter> leaves = new ArrayList<>();
    private final Shredder shredder = new Shredder(leaves);
    private final List<RowGroup> groups = new ArrayList<>();
    private final long rowGroupBytes;
    private final long pageBytes;
    private final long[] rowSizes = new long[LeafReader.BATCH];
    private long position;
    private long rows;
    private int rowsInGroup;
    private int rowsInPage;
    private long bytesInPage;

    /**
     * Writes nothing yet.
     *
     * @param compression {@code gzip}, {@code zstd}, or empty for snappy
     * @param rowGroupBytes about the most that it buffers
     */
    public ParquetWriter(OutputStream out, List<Field> fields, String compression, long rowGroupBytes) {
        this.out = out;
        this.rowGroupBytes = rowGroupBytes;
        pageBytes = Math.min(MAX_PAGE_BYTES, rowGroupBytes / 4);
        schema = new SchemaWriter(fields);
        try {
            columns = SchemaReader.read(schema.elements, Footer.int96Scales(schema.int96Micros))
                    .children();
        } catch (Refusal e) {
            throw new BadInputException("The table cannot be written as Parquet: " + e.reason());
        }
        PageOutput pages = new PageOutput(Codecs.named(compression));
        for (Node column : columns) {
            for (Node leaf : column.leaves(new ArrayList<>())) {
                leaves.add(new LeafWriter(leaf, pages));
            }
        }
    }

    /** Adds some rows of the columns, each of which has its field's type. */
    public void write(List<Column> values, int from, int to) throws IOException {
        for (int start = from; start < to; ) {
            int end = start + admit(values, start, Math.min(to - start, rowSizes.length));
            for (int i = 0; i < columns.size(); i++) {
                add(columns.get(i), values.get(i), start, end);
            }
            if (isPageFull()) {
                endPages();
            }
            start = end;
        }
    }

    /** Counts as many of the next rows into the page as it takes, and returns how many. */
    private int admit(List<Column> values, int from, int count) {
        Arrays.fill(rowSizes, 0, count, (long) Long.BYTES * leaves.size());
        for (int i = 0; i < columns.size(); i++) {
            if (!columns.get(i).type().isFixed()) {
                int[] starts = values.get(i).starts();
                int[] ends = values.get(i).ends();
                for (int row = 0; row < count; row++) {
                    rowSizes[row] += ends[from + row] - starts[from + row];
                }
            }
        }
        int admitted = 0;
        do {
            bytesInPage += rowSizes[admitted++];
            rowsInPage++;
        } while (admitted < count && !isPageFull());
        return admitted;
    }

    private boolean isPageFull() {
        return rowsInPage == PAGE_ROWS || bytesInPage >= pageBytes;
    }

    private void add(Node column, Column values, int from, int to) {
        try {
            if (column.isLeaf()) {
                leaves.get(column.firstLeaf()).addRows(values, from, to);
            } else {
                shredder.write(column, values, from, to);
            }
        } catch (Refusal e) {
            throw failure(column, e);
        }
    }

    private static BadInputException failure(Node node, Refusal refusal) {
        return new BadInputException(
                "The column " + Messages.quote(node.path()) + " cannot be written as Parquet: " + refusal.reason());
    }

    private void endPages() throws IOException {
        long memory = 0;
        for (LeafWriter leaf : leaves) {
            try {
                leaf.endPage();
            } catch (Refusal e) {
                throw failure(leaf.leaf(), e);
            }
            memory += leaf.memory();
        }
        rowsInGroup += rowsInPage;
        rowsInPage = 0;
        bytesInPage = 0;
        if (rowsInGroup >= GROUP_ROWS || memory + pageBytes >= rowGroupBytes) {
            endGroup();
        }
    }

    private void endGroup() throws IOException {
        begin();
        RowGroup group = new RowGroup(new ArrayList<>(), 0, rowsInGroup).setFile_offset(position);
        for (LeafWriter leaf : leaves) {
            try {
                ColumnMetaData chunk =
                        leaf.endChunk(schema.paths.get(leaf.leaf().firstLeaf()), position, out);
                group.addToColumns(new ColumnChunk(0).setMeta_data(chunk));
                group.total_byte_size += chunk.total_uncompressed_size;
                position += chunk.total_compressed_size;
            } catch (Refusal e) {
                throw failure(leaf.leaf(), e);
            }
        }
        groups.add(group.setTotal_compressed_size(position - group.file_offset));
        rows += rowsInGroup;
        rowsInGroup = 0;
    }

    private void begin() throws IOException {
        if (position == 0) {
            writeInt(Footer.MAGIC);
        }
    }

    private void writeInt(int value) throws IOException {
        Buffer bytes = new Buffer();
        bytes.put(value, Integer.BYTES);
        out.write(bytes.bytes, 0, bytes.length);
        position += bytes.length;
    }

    /** Returns about how large the file would be if it were finished now. */
    public long bytes() {
        long bytes = position + (groups.size() + 1L) * leaves.size() * FOOTER_BYTES_PER_CHUNK;
        try {
            for (LeafWriter leaf : leaves) {
                bytes += leaf.estimate();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    /** Writes the last rows and the footer. It does not close the stream. */
    public void finish() throws IOException {
        if (rowsInPage > 0) {
            endPages();
        }
        if (rowsInGroup > 0) {
            endGroup();
        }
        begin();
        FileMetaData file = new FileMetaData(1, schema.elements, rows, groups)
                // Apache's Java reader trusts the bounds of strings only if this has such a form.
                .setCreated_by("fanfold version 1")
                .setColumn_orders(Collections.nCopies(leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        if (!schema.int96Micros.isEmpty()) {
            file.addToKey_value_metadata(
                    new KeyValue(Footer.INT96_MICROS).setValue(String.join(",", schema.int96Micros)));
        }
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(file, footer);
        footer.writeTo(out);
        position += footer.size();
        writeInt(footer.size());
        writeInt(Footer.MAGIC);
        close();
    }

    /** Drops what it has buffered. It does not close the stream. */
    @Override
    public void close() {
        leaves.clear();
        groups.clear();
    }
}
