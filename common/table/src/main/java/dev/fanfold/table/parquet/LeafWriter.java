package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.parquet.PageOutput.Page;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SizeStatistics;

/** Gathers one leaf's entries into pages, and its pages into a chunk. The caller says where each ends. */
final class LeafWriter {
    private final Node leaf;
    private final PageOutput output;
    private final ValueWriter values;
    private final boolean onlyNulls;
    private final Levels repetitions;
    private final Levels definitions;
    private final List<Page> pages = new ArrayList<>();
    private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
    private int pageEntries;
    private long chunkEntries;
    private long chunkValues;
    private long pageBytes;

    /** A page's levels, which take no room while all are the highest. */
    private static final class Levels {
        final int highest;
        int[] levels = {};
        int stored;

        Levels(int highest) {
            this.highest = highest;
        }

        /** Sets an entry's level, and makes those that were passed over the highest. */
        void set(int entry, int level) {
            if (entry >= levels.length) {
                levels = Arrays.copyOf(levels, Math.max(entry + 1, 2 * levels.length));
            }
            for (; stored < entry; stored++) {
                levels[stored] = highest;
            }
            levels[stored++] = level;
        }

        void write(int entries, Buffer out) {
            if (highest == 0) {
                return;
            }
            int start = out.length;
            out.put(0, Integer.BYTES);
            if (stored == 0) {
                RunWriter.repeat(highest, entries, RunReader.widthOf(highest), out);
            } else {
                if (stored < entries) {
                    set(entries - 1, highest);
                }
                RunWriter.write(levels, entries, RunReader.widthOf(highest), out);
            }
            Bytes.setLong(out.bytes, start, Bytes.getLong(out.bytes, start) | (out.length - start - Integer.BYTES));
            stored = 0;
        }
    }

    LeafWriter(Node leaf, PageOutput output) {
        this.leaf = leaf;
        this.output = output;
        values = new ValueWriter(leaf, output);
        onlyNulls = leaf.type().annotation().equals(Annotations.NULL);
        repetitions = new Levels(leaf.repeats());
        definitions = new Levels(leaf.defined());
    }

    static Refusal nullIn(Node node) {
        return new Refusal("a value of " + Messages.quote(node.path()) + " is null, though one is required.");
    }

    Node leaf() {
        return leaf;
    }

    /** Adds the rows of a top-level column. */
    void addRows(Column column, int from, int to) {
        byte[] kinds = column.kinds();
        for (int start = from; start < to; ) {
            int end = start;
            while (end < to && kinds[end] > Column.NULL) {
                end++;
            }
            addValues(column, start, end);
            if (end < to) {
                if (leaf.defined() == 0) {
                    throw nullIn(leaf);
                }
                definitions.set(pageEntries++, 0);
            }
            start = end + 1;
        }
    }

    /** Adds the first value of a column. */
    void add(int repetition, Column value) {
        repeat(repetition);
        addValues(value, 0, 1);
    }

    void addNull(int repetition, int definition) {
        repeat(repetition);
        definitions.set(pageEntries++, definition);
    }

    private void repeat(int repetition) {
        if (repetition < leaf.repeats()) {
            repetitions.set(pageEntries, repetition);
        }
    }

    private void addValues(Column column, int from, int to) {
        if (onlyNulls && to > from) {
            throw new Refusal("it has a value, though its type allows only nulls.");
        }
        values.add(column, from, to);
        pageEntries += to - from;
        chunkValues += to - from;
    }

    void endPage() throws IOException {
        Buffer body = output.body.clear();
        repetitions.write(pageEntries, body);
        definitions.write(pageEntries, body);
        Encoding encoding = values.endPage(body);
        DataPageHeader data = new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE);
        Page page = output.page(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(data), body);
        values.stored(page.bytes().length, page.rawBytes());
        pages.add(page);
        encodings.add(encoding);
        pageBytes += page.bytes().length;
        chunkEntries += pageEntries;
        pageEntries = 0;
    }

    /** Returns the bytes that it holds between pages. */
    long memory() {
        return pageBytes + values.dictionary().memory();
    }

    /** Returns about how large the chunk would be if it ended now. */
    long estimate() throws IOException {
        return pageBytes + values.estimate() + (definitions.stored + repetitions.stored) / Byte.SIZE;
    }

    /** Writes the pages that have been ended, at a position of the file, and describes them. */
    ColumnMetaData endChunk(List<String> path, long position, OutputStream out) throws IOException {
        ColumnMetaData chunk = new ColumnMetaData()
                .setType(leaf.element().type)
                .setPath_in_schema(path)
                .setCodec(output.codec)
                .setNum_values(chunkEntries)
                .setData_page_offset(position);
        if (encodings.contains(Encoding.RLE_DICTIONARY)) {
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(
                            new DictionaryPageHeader(values.dictionary().size(), Encoding.PLAIN));
            pages.add(0, output.page(header, values.dictionary().plain));
            encodings.add(Encoding.PLAIN);
            chunk.setDictionary_page_offset(position)
                    .setData_page_offset(position + pages.get(0).bytes().length);
        }
        for (Page page : pages) {
            out.write(page.bytes());
            chunk.setTotal_compressed_size(chunk.total_compressed_size + page.bytes().length);
            chunk.setTotal_uncompressed_size(chunk.total_uncompressed_size + page.rawBytes());
        }
        if (leaf.width() == 0) {
            chunk.setSize_statistics(new SizeStatistics().setUnencoded_byte_array_data_bytes(values.sliceBytes()));
        }
        encodings.add(Encoding.RLE);
        chunk.setEncodings(List.copyOf(encodings))
                .setStatistics(values.endChunk().statistics(chunkEntries - chunkValues));
        pages.clear();
        encodings.clear();
        chunkEntries = 0;
        chunkValues = 0;
        pageBytes = 0;
        return chunk;
    }
}
