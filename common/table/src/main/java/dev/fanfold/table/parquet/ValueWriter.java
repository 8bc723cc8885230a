package dev.fanfold.table.parquet;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/**
 * Encodes a leaf's values, without the nulls. Each chunk starts with a dictionary, and goes on with plain values from
 * the page at which that stops paying.
 */
final class ValueWriter {
    private static final int MAX_DICTIONARY_BYTES = 2 << 20;

    /** With more distinct values than this in a full first page, few will come twice in the whole chunk. */
    private static final double MAX_DISTINCT_SHARE = 0.9;

    /**
     * A larger dictionary no longer fits the processor's cache, and costs more time than all else. Past the first limit
     * in a chunk's first page, or the second in all, a chunk goes on without.
     */
    private static final int MAX_FIRST_PAGE_ENTRIES = 1 << 12;

    private static final int MAX_ENTRIES = 1 << 14;

    private static final int SAMPLE_BYTES = 16 << 10;

    private final Node leaf;
    private final PageOutput output;
    private final StoredForm form;
    private final int width;
    private final boolean numbers;
    private final long lowest;
    private final long highest;
    private final Dictionary dictionary;
    private final Buffer plain = new Buffer();
    private final Buffer translated = new Buffer();
    private int[] places = {};
    private int count;
    private Bounds bounds;
    private boolean inDictionary = true;
    private boolean dictionaryUsed;
    private long sliceBytes;

    /** What compression leaves of plain values, or 0 while that is unknown. */
    private double plainShare;

    /** What it leaves of places in the dictionary. */
    private double placesShare = 1;

    ValueWriter(Node leaf, PageOutput output) {
        this.leaf = leaf;
        this.output = output;
        form = StoredForm.of(leaf);
        width = leaf.width();
        numbers = leaf.storesNumbers();
        Type type = leaf.type();
        boolean narrow = type.size() < Long.SIZE;
        highest = switch (type.kind()) {
            case INT -> Long.MAX_VALUE >> (Long.SIZE - type.size());
            case UINT -> narrow ? (1L << type.size()) - 1 : Long.MAX_VALUE;
            case DECIMAL -> numbers ? Decimals.powerOfTen(type.size()) - 1 : 0;
            case DATE -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
        lowest = type.kind() == Type.Kind.UINT && narrow ? 0 : type.kind() == Type.Kind.DECIMAL ? -highest : ~highest;
        dictionary = new Dictionary(width);
        bounds = new Bounds(leaf);
    }

    Dictionary dictionary() {
        return dictionary;
    }

    /** Returns the sum of the lengths of the chunk's values. */
    long sliceBytes() {
        return sliceBytes;
    }

    /** Adds values of which none is null. */
    void add(Column column, int from, int to) {
        if (inDictionary && places.length < count + to - from) {
            places = Arrays.copyOf(places, Math.max(count + to - from, 2 * places.length));
        }
        if (numbers) {
            addNumbers(column.longs(), from, to);
        } else if (form == StoredForm.SAME) {
            byte[] bytes = column.bytes();
            int[] starts = column.starts();
            int[] ends = column.ends();
            for (int i = from; i < to; i++) {
                addSlice(bytes, starts[i], ends[i] - starts[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                form.write(leaf, column, i, translated.clear());
                addSlice(translated.bytes, 0, translated.length);
            }
        }
        if (inDictionary && !dictionaryUsed && dictionary.size() > MAX_FIRST_PAGE_ENTRIES) {
            dropDictionary(count);
        }
    }

    private void addNumbers(long[] longs, int from, int to) {
        if (highest != Long.MAX_VALUE) {
            checkRange(longs, from, to);
        }
        int shift = count - from;
        count += to - from;
        if (leaf.storesBits()) {
            for (int i = from; i < to; i++) {
                places[shift + i] = longs[i] == 0 ? 0 : 1;
            }
        } else if (inDictionary) {
            // The upper half of a float's long may be anything.
            long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
            for (int i = from; i < to; i++) {
                places[shift + i] = dictionary.placeOf(longs[i] & mask);
            }
        } else {
            byte[] bytes = plain.reserve((long) width * (to - from));
            int at = plain.length;
            for (int i = from; i < to; i++, at += width) {
                Bytes.setLong(bytes, at, longs[i]);
            }
            plain.length = at;
        }
    }

    private void checkRange(long[] longs, int from, int to) {
        for (int i = from; i < to; i++) {
            if (longs[i] < lowest || longs[i] > highest) {
                TextBuilder text = new TextBuilder();
                Scalars.append(leaf.type(), longs[i], text);
                throw StoredForm.unfit(text.toString(), leaf.type());
            }
        }
    }

    private void addSlice(byte[] bytes, int from, int length) {
        if (width > 0 && length != width) {
            throw StoredForm.unfit(new Text().set(bytes, from, length).toString(), leaf.type());
        }
        if (inDictionary) {
            places[count] = dictionary.placeOf(bytes, from, length);
        } else {
            plain.put(length, width == 0 ? Integer.BYTES : 0);
            plain.put(bytes, from, length);
        }
        sliceBytes += length;
        count++;
    }

    /** Appends the page's values, and returns their encoding. */
    Encoding endPage(Buffer body) {
        int total = count;
        count = 0;
        if (leaf.storesBits()) {
            endBits(total, body);
            return Encoding.PLAIN;
        }
        if (inDictionary && !dictionaryUsed && total > 0 && !dictionaryPays(total)) {
            dropDictionary(total);
        }
        if (!inDictionary || dictionary.size() == 0) {
            bounds.add(plain, total, output.scratch);
            body.put(plain.bytes, 0, plain.length);
            plain.clear();
            return Encoding.PLAIN;
        }
        body.put(placeBits(), 1);
        RunWriter.write(places, total, placeBits(), body);
        dictionaryUsed = true;
        inDictionary = dictionary.plain.length <= MAX_DICTIONARY_BYTES && dictionary.size() <= MAX_ENTRIES;
        return Encoding.RLE_DICTIONARY;
    }

    private void dropDictionary(int values) {
        for (int i = 0; i < values; i++) {
            dictionary.copy(places[i], plain);
        }
        dictionary.clear();
        inDictionary = false;
    }

    private void endBits(int total, Buffer body) {
        RunWriter.pack(places, 0, total, 1, body);
        int ones = 0;
        for (int i = 0; i < total; i++) {
            ones += places[i];
        }
        if (ones > 0) {
            bounds.addNumber(1);
        }
        if (ones < total) {
            bounds.addNumber(0);
        }
    }

    private boolean dictionaryPays(int total) {
        return dictionary.size() <= MAX_DISTINCT_SHARE * total;
    }

    private int placeBits() {
        return Math.max(1, RunReader.widthOf(Math.max(0, dictionary.size() - 1)));
    }

    /** Learns from the page that has just ended. */
    void stored(int bytes, int rawBytes) {
        if (inDictionary) {
            placesShare = (double) bytes / rawBytes;
        } else {
            plainShare = (double) bytes / rawBytes;
        }
    }

    /** Returns about how many bytes the dictionary and the values since the last page will take. */
    long estimate() throws IOException {
        if (plainShare == 0 && dictionary.plain.length >= SAMPLE_BYTES) {
            plainShare = (double) output.compressedSize(dictionary.plain, SAMPLE_BYTES) / SAMPLE_BYTES;
        }
        boolean placed = inDictionary && (dictionaryUsed || dictionaryPays(count));
        double placeBytes = placed ? placesShare * count * placeBits() / Byte.SIZE : 0;
        return (long) (placeBytes + (plainShare == 0 ? 1 : plainShare) * (dictionary.plain.length + plain.length));
    }

    /** Forgets the chunk's dictionary, and returns the bounds of its values. */
    Bounds endChunk() {
        Bounds ended = bounds;
        ended.add(dictionary.plain, dictionary.size(), output.scratch);
        bounds = new Bounds(leaf);
        dictionary.clear();
        inDictionary = true;
        dictionaryUsed = false;
        sliceBytes = 0;
        return ended;
    }
}
