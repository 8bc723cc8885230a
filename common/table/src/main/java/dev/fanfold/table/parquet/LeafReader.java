package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Reads the entries of one leaf: its values and nulls, and their levels. Outside lists and maps each is a row. */
final class LeafReader implements FieldReader {
    static final int BATCH = 1024;

    private final Node leaf;
    private final PageInput input;
    private final PageValues values;
    private final StoredForm form;
    private final Buffer page = new Buffer();
    private final RunReader repetitionRuns = new RunReader();
    private final RunReader definitionRuns = new RunReader();
    private final int[] repetitions;
    private final int[] definitions = new int[BATCH];
    private final Column stored = new Column();
    private long leftInChunk;
    private int leftInPage;

    LeafReader(Node leaf, PageInput input) {
        this.leaf = leaf;
        this.input = input;
        values = new PageValues(leaf);
        form = StoredForm.of(leaf);
        repetitions = new int[leaf.repeats() > 0 ? BATCH : 0];
    }

    Node leaf() {
        return leaf;
    }

    @Override
    public void start(RowGroup group) {
        RowGroup.Chunk chunk = group.chunks().get(leaf.firstLeaf());
        input.start(chunk);
        values.forgetDictionary();
        leftInChunk = chunk.entries();
        leftInPage = 0;
    }

    @Override
    public void skip(long rows) throws IOException {
        for (long left = rows; left > 0; ) {
            if (leftInPage == 0) {
                left -= nextPage(left);
            }
            int count = (int) Math.min(left, Math.min(leftInPage, BATCH));
            if (count > 0) {
                decode(stored.reset(leaf.type(), count), 0, count);
            }
            left -= count;
        }
    }

    @Override
    public void read(int rows, Column into) throws IOException {
        Column column = form == StoredForm.SAME ? into : stored;
        column.reset(leaf.type(), rows);
        boolean slices = !leaf.storesNumbers();
        boolean copying = false;
        for (int at = 0; at < rows; ) {
            if (leftInPage == 0) {
                // The next page takes this one's place, but the dictionary stays.
                if (slices && at > 0 && !values.areInDictionary()) {
                    column.own(at);
                }
                nextPage(0);
            }
            if (at == 0) {
                column.borrow(values.bytes());
            } else if (slices && column.bytes() != values.bytes()) {
                column.own(at);
                copying = true;
            }
            int count = Math.min(rows - at, leftInPage);
            decode(column, at, count);
            if (copying) {
                copy(column, at, at + count);
            }
            at += count;
        }
        form.read(leaf, column, into);
    }

    private void copy(Column column, int from, int to) {
        byte[] bytes = values.bytes();
        for (int i = from; i < to; i++) {
            Limits.checkBatch(column.builder().length());
            column.builder().append(bytes, column.starts()[i], column.ends()[i] - column.starts()[i]);
            column.end(i, column.kinds()[i]);
        }
    }

    /** Reads some entries along with their levels, and returns how many: none at the end of the row group. */
    int readEntries(Column into) throws IOException {
        if (leftInPage == 0 && leftInChunk > 0) {
            nextPage(0);
        }
        int count = Math.min(leftInPage, BATCH);
        if (count > 0) {
            Arrays.fill(definitions, 0, count, leaf.defined());
            if (leaf.repeats() > 0) {
                repetitionRuns.read(repetitions, count);
            }
            read(count, into);
        }
        return count;
    }

    int repetition(int entry) {
        return leaf.repeats() > 0 ? repetitions[entry] : 0;
    }

    int definition(int entry) {
        return definitions[entry];
    }

    private void decode(Column into, int at, int count) {
        leftInPage -= count;
        Type type = leaf.type();
        if (leaf.defined() == 0 || definitionRuns.skipIfAll(leaf.defined(), count)) {
            Arrays.fill(into.kinds(), at, at + count, type.valueKind());
            values.read(into, at, count);
            return;
        }
        definitionRuns.read(definitions, count);
        int present = markNulls(into.kinds(), at, count, type.valueKind());
        values.read(into, at, present);
        if (leaf.storesNumbers()) {
            spread(into.kinds(), into.longs(), at, count, present);
        } else {
            spread(into.kinds(), into.starts(), into.ends(), at, count, present);
        }
    }

    /** Returns how many entries are not null. This loop and the next have no branch, since nulls follow no pattern. */
    private int markNulls(byte[] kinds, int at, int count, byte kind) {
        int defined = leaf.defined();
        int nulls = 0;
        int margins = 0;
        for (int i = 0; i < count; i++) {
            int isNull = (definitions[i] - defined) >> 31;
            kinds[at + i] = (byte) ((kind & ~isNull) | (Column.NULL & isNull));
            nulls -= isNull;
            margins |= defined - definitions[i];
        }
        if (margins < 0) {
            throw Refusal.damaged("a value is nested deeper than its type");
        }
        return count - nulls;
    }

    /** Moves values that lie side by side to the places of the entries that are not null. */
    private static void spread(byte[] kinds, long[] longs, int at, int count, int present) {
        for (int i = at + count - 1, end = at + present; i >= end; i--) {
            int isValue = (Column.NULL - kinds[i]) >> 31;
            end += isValue;
            longs[i] = longs[end] & isValue;
        }
    }

    private static void spread(byte[] kinds, int[] starts, int[] ends, int at, int count, int present) {
        for (int i = at + count - 1, end = at + present; i >= end; i--) {
            int isValue = (Column.NULL - kinds[i]) >> 31;
            end += isValue;
            starts[i] = starts[end] & isValue;
            ends[i] = ends[end] & isValue;
        }
    }

    /** Opens the next page with entries, unless it has no more than may be skipped. Returns how many it skipped. */
    private int nextPage(long skippable) throws IOException {
        while (true) {
            PageHeader header = input.header();
            int entries = entriesOf(header);
            if (entries < 0 || entries > leftInChunk) {
                throw Refusal.damaged("a page has more values than its column");
            }
            leftInChunk -= entries;
            if (header.type == PageType.DICTIONARY_PAGE) {
                values.readDictionary(header, input);
            } else if (entries > skippable) {
                input.read(header, page);
                open(header, entries);
                return 0;
            } else {
                input.skip(header);
                if (entries > 0) {
                    return entries;
                }
            }
        }
    }

    private static int entriesOf(PageHeader header) {
        return switch (header.type) {
            case DATA_PAGE -> header.data_page_header == null ? -1 : header.data_page_header.num_values;
            case DATA_PAGE_V2 -> header.data_page_header_v2 == null ? -1 : header.data_page_header_v2.num_values;
            case DICTIONARY_PAGE -> header.dictionary_page_header == null ? -1 : 0;
            case INDEX_PAGE -> 0;
        };
    }

    private void open(PageHeader header, int entries) {
        leftInPage = entries;
        if (header.type == PageType.DATA_PAGE) {
            DataPageHeader first = header.data_page_header;
            int at = startLevels(repetitionRuns, leaf.repeats(), first.repetition_level_encoding, 0);
            at = startLevels(definitionRuns, leaf.defined(), first.definition_level_encoding, at);
            values.start(first.encoding, page, at, entries);
        } else {
            DataPageHeaderV2 second = header.data_page_header_v2;
            int middle = second.repetition_levels_byte_length;
            int end = middle + second.definition_levels_byte_length;
            repetitionRuns.start(page.bytes, 0, middle, RunReader.widthOf(leaf.repeats()));
            definitionRuns.start(page.bytes, middle, end, RunReader.widthOf(leaf.defined()));
            values.start(second.encoding, page, end, entries);
        }
    }

    /** Returns the place after the levels. */
    private int startLevels(RunReader runs, int highest, Encoding encoding, int at) {
        if (highest > 0 && encoding != Encoding.RLE) {
            throw new Refusal("its levels have the obsolete encoding " + encoding + ". Write it with a newer program.");
        }
        return highest == 0 ? at : runs.startAfterLength(page, at, RunReader.widthOf(highest));
    }
}
