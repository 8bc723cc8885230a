package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;

/** Growing bytes that loops use directly. The array has room past the end, so a word can be moved at any place. */
final class Buffer {
    private static final int SLACK = 2 * Long.BYTES;
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

    byte[] bytes = new byte[SLACK];
    int length;

    static int getInt(byte[] bytes, int at) {
        return (int) Bytes.getLong(bytes, at);
    }

    /** Makes room for so many more bytes, and returns the array. */
    byte[] reserve(long count) {
        long needed = length + count + SLACK;
        if (needed > bytes.length) {
            grow(needed);
        }
        return bytes;
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw new Refusal("the values of one page take more than 2 GiB.");
        }
        // A column's pages are of about one size, so a little room spares the next a new array.
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed + needed / 8, bytes.length * 3L / 2)));
    }

    Buffer clear() {
        length = 0;
        return this;
    }

    /** Appends the lowest bytes of a word. */
    void put(long word, int count) {
        Bytes.setLong(reserve(count), length, word);
        length += count;
    }

    void put(byte[] source, int from, int count) {
        Bytes.copyLoosely(source, from, reserve(count), length, count);
        length += count;
    }

    void putVarint(int value) {
        int rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            put(rest | 0x80, 1);
        }
        put(rest, 1);
    }
}
