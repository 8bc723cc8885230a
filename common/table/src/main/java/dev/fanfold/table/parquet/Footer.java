package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.parquet.RowGroup.Chunk;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/** What the end of a file says about the rest, once it has been checked. */
record Footer(Node root, List<RowGroup> groups) {
    /** {@code PAR1}, with which a file starts and ends. */
    static final int MAGIC = 0x31524150;

    static final int MICRO_DIGITS = 6;

    /** The key under which a file lists its INT96 leaves that hold microseconds. */
    static final String INT96_MICROS = "fanfold.int96.micros";

    private static final int ENCRYPTED_MAGIC = 0x45524150;
    private static final int TRAILER_BYTES = 2 * Integer.BYTES;
    private static final int LIKELY_BYTES = 16 << 10;
    private static final int BATCH_BYTES = 4 << 20;

    static Footer read(Source source) throws IOException {
        long size = source.end();
        if (size == Long.MAX_VALUE) {
            throw new Refusal("a Parquet file cannot be read from inside a compressed file. Decompress it first.");
        }
        Buffer tail = new Buffer();
        PageInput.append(source, Math.max(0, size - LIKELY_BYTES), size, tail);
        int magic = size < Integer.BYTES + TRAILER_BYTES ? 0 : Buffer.getInt(tail.bytes, tail.length - Integer.BYTES);
        if (magic == ENCRYPTED_MAGIC) {
            throw encrypted();
        }
        if (magic != MAGIC) {
            throw new Refusal("the Parquet file has no footer, so it is cut short or still being written.");
        }
        long length = Integer.toUnsignedLong(Buffer.getInt(tail.bytes, tail.length - TRAILER_BYTES));
        long start = size - TRAILER_BYTES - length;
        if (start < Integer.BYTES) {
            throw Refusal.damaged("its footer is longer than the file");
        }
        if (length > Limits.FOOTER_BYTES) {
            throw new Refusal("the Parquet footer has " + (length >> 20) + " MiB, and the limit is "
                    + (Limits.FOOTER_BYTES >> 20) + " MiB. Write the file with larger row groups.");
        }
        if (start < size - tail.length) {
            PageInput.append(source, start, size, tail.clear());
        }
        FileMetaData file = new FileMetaData();
        if (Thrift.read(file, tail.bytes, tail.length - TRAILER_BYTES - (int) length, (int) length) < 0) {
            throw Refusal.damaged("its footer cannot be decoded");
        }
        if (file.isSetEncryption_algorithm()) {
            throw encrypted();
        }
        Node root = SchemaReader.read(file.schema, int96Scales(file));
        return new Footer(root, root.isLeaf() ? List.of() : groups(file, root.leaves(new ArrayList<>()), start));
    }

    private static Refusal encrypted() {
        return new Refusal("the Parquet file is encrypted. Write a plain copy with a program that has its keys.");
    }

    /** An INT96 holds more than a long. Spark's hold microseconds of any year, and others' nanoseconds. */
    private static IntUnaryOperator int96Scales(FileMetaData file) {
        Set<String> micros = new HashSet<>();
        for (KeyValue entry : Objects.requireNonNullElse(file.key_value_metadata, List.<KeyValue>of())) {
            if (entry.key.startsWith("org.apache.spark.")) {
                return leaf -> MICRO_DIGITS;
            }
            if (entry.key.equals(INT96_MICROS) && entry.value != null) {
                micros.addAll(Arrays.asList(entry.value.split(",", -1)));
            }
        }
        return int96Scales(micros);
    }

    static IntUnaryOperator int96Scales(Set<String> micros) {
        return leaf -> micros.contains(Integer.toString(leaf)) ? MICRO_DIGITS : IsoTime.NANO_DIGITS;
    }

    private static List<RowGroup> groups(FileMetaData file, List<Node> leaves, long dataEnd) {
        List<RowGroup> groups = new ArrayList<>();
        long firstRow = 0;
        long boundary = 0;
        for (org.apache.parquet.format.RowGroup group : file.row_groups) {
            long rows = group.num_rows;
            if (rows == 0 && holdsNothing(group.columns)) {
                continue;
            }
            if (rows <= 0 || firstRow + rows < 0 || group.columns.size() != leaves.size()) {
                throw Refusal.damaged("a row group does not fit its schema");
            }
            List<Chunk> chunks = new ArrayList<>(leaves.size());
            long start = dataEnd;
            double bytes = 0;
            for (Node leaf : leaves) {
                ColumnChunk column = group.columns.get(leaf.firstLeaf());
                Chunk chunk = chunk(column, leaf, rows, dataEnd);
                chunks.add(chunk);
                start = Math.min(start, chunk.start());
                bytes += decodedBytes(column.meta_data);
            }
            // Row groups may lie in any order, and their rows count in that of the footer.
            boundary = Math.max(boundary + 1, start);
            int batchRows = (int) Math.max(1, Math.min(LeafReader.BATCH, (double) BATCH_BYTES * rows / bytes));
            groups.add(new RowGroup(boundary, firstRow, rows, batchRows, chunks));
            firstRow += rows;
        }
        return groups;
    }

    private static boolean holdsNothing(List<ColumnChunk> columns) {
        return columns.stream().allMatch(column -> column.meta_data == null || column.meta_data.num_values == 0);
    }

    /** A dictionary hides how long its strings are in all. Some writers tell that, and others how many it has. */
    private static double decodedBytes(ColumnMetaData column) {
        double bytes = (double) column.total_uncompressed_size;
        if (column.size_statistics != null) {
            bytes = Math.max(bytes, (double) column.size_statistics.unencoded_byte_array_data_bytes);
        } else if (column.statistics != null && column.statistics.distinct_count > 0) {
            long distinct = column.statistics.distinct_count;
            double placeBytes = (double) column.num_values * RunReader.widthOf((int) distinct) / Byte.SIZE;
            bytes = Math.max(bytes, (bytes - placeBytes) / distinct * column.num_values);
        }
        return bytes + (double) Long.BYTES * column.num_values;
    }

    private static Chunk chunk(ColumnChunk column, Node leaf, long rows, long dataEnd) {
        if (column.file_path != null && !column.file_path.isEmpty()) {
            throw new Refusal("it only describes other Parquet files, such as " + Messages.quote(column.file_path)
                    + ". Read those.");
        }
        ColumnMetaData stored = column.meta_data;
        if (stored != null && stored.type == leaf.element().type) {
            long dictionary = stored.dictionary_page_offset;
            long start = dictionary > 0 ? Math.min(dictionary, stored.data_page_offset) : stored.data_page_offset;
            long length = stored.total_compressed_size;
            boolean counted = leaf.repeats() > 0 ? stored.num_values >= rows : stored.num_values == rows;
            if (counted && start >= Integer.BYTES && length > 0 && length <= dataEnd - start) {
                return new Chunk(
                        start, start + length, stored.num_values, stored.total_uncompressed_size, stored.codec);
            }
        }
        throw Refusal.damaged("what its footer says of the column " + Messages.quote(leaf.path()) + " is impossible");
    }
}
