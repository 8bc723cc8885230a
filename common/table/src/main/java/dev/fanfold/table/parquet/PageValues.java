package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Column;
import java.io.IOException;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/** Reads the values of a leaf's pages as they are stored, without the nulls. Booleans are places in a list of two. */
final class PageValues {
    private final Node leaf;
    private final Plain plain;
    private final RunReader runs = new RunReader();
    private final int[] places = new int[LeafReader.BATCH];
    private final Buffer rewritten = new Buffer();
    private final Buffer dictionary = new Buffer();
    private long[] numbers = {0, 1};
    private int[] starts = {};
    private int[] ends = {};
    private int size;
    private boolean inDictionary;

    PageValues(Node leaf) {
        this.leaf = leaf;
        plain = new Plain(leaf);
    }

    void forgetDictionary() {
        size = leaf.storesBits() ? 2 : -1;
    }

    void readDictionary(PageHeader header, PageInput input) throws IOException {
        Encoding encoding = header.dictionary_page_header.encoding;
        if (size >= 0 || (encoding != Encoding.PLAIN && encoding != Encoding.PLAIN_DICTIONARY)) {
            throw Refusal.damaged("a dictionary is out of place");
        }
        input.read(header, dictionary);
        size = header.dictionary_page_header.num_values;
        plain.start(dictionary, 0);
        plain.require(size);
        if (leaf.storesNumbers()) {
            numbers = numbers.length < size ? new long[size] : numbers;
            plain.readNumbers(numbers, 0, size);
        } else {
            starts = starts.length < size ? new int[size] : starts;
            ends = ends.length < size ? new int[size] : ends;
            plain.readSlices(starts, ends, 0, size);
        }
    }

    /** Takes a page of so many values and nulls, whose values start at {@code from}. */
    void start(Encoding encoding, Buffer page, int from, int entries) {
        inDictionary =
                leaf.storesBits() || encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
        if (inDictionary && from == page.length) {
            runs.start(page.bytes, from, from, 0);
        } else if (leaf.storesBits()) {
            switch (encoding) {
                case PLAIN -> runs.startBits(page.bytes, from, page.length);
                case RLE -> runs.startAfterLength(page, from, 1);
                default -> throw RareEncodings.unfit(encoding);
            }
        } else if (inDictionary) {
            runs.start(page.bytes, from + 1, page.length, page.bytes[from]);
        } else if (encoding == Encoding.PLAIN) {
            plain.start(page, from);
        } else {
            RareEncodings.toPlain(encoding, leaf, page, from, entries, rewritten);
            plain.start(rewritten, 0);
        }
    }

    boolean areInDictionary() {
        return inDictionary;
    }

    /** Returns the array in which this page's values lie. */
    byte[] bytes() {
        return inDictionary ? dictionary.bytes : plain.bytes();
    }

    void read(Column into, int at, int count) {
        if (inDictionary) {
            runs.read(places, count);
            if (leaf.storesNumbers()) {
                lookUp(into.longs(), at, count);
            } else {
                lookUp(into.starts(), into.ends(), at, count);
            }
        } else if (leaf.storesNumbers()) {
            plain.readNumbers(into.longs(), at, count);
        } else {
            plain.readSlices(into.starts(), into.ends(), at, count);
        }
    }

    private void lookUp(long[] into, int at, int count) {
        for (int i = 0; i < count; i++) {
            into[at + i] = numbers[place(i)];
        }
    }

    private void lookUp(int[] intoStarts, int[] intoEnds, int at, int count) {
        for (int i = 0; i < count; i++) {
            int place = place(i);
            intoStarts[at + i] = starts[place];
            intoEnds[at + i] = ends[place];
        }
    }

    private int place(int index) {
        int place = places[index];
        if (place < 0 || place >= size) {
            throw Refusal.damaged("a value is missing from its dictionary");
        }
        return place;
    }
}
