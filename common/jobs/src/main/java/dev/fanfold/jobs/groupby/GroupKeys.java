package dev.fanfold.jobs.groupby;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.api.unstable.bytes.Bytes.LOW_BITS;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Type;

/**
 * The shuffle's keys, which sort by each column in turn.
 *
 * <pre>
 * a group      column 00 column ...
 * an extra     column 00 column ... 00 tag(2) value
 * </pre>
 *
 * An extra is a value that no tally can hold. It sorts right after its group. Inside a column, 00 is written 01 01 and
 * 01 is written 01 02. Nothing ends the last column, so the key of a single column is nearly always the row's own
 * bytes, and as short as it can be.
 */
final class GroupKeys {
    static final byte SEPARATOR = 0;

    private static final byte ESCAPE = 1;
    private static final int TAG_BYTES = 2;

    /** Scanning this many bytes in a row takes as long as looking at one key by itself. */
    private static final int CLOSE_BYTES_PER_ROW = 96;

    private final int columns;
    private final Column groups = new Column();
    private final TextBuilder extra = new TextBuilder();
    private final Text value = new Text();
    private final Text cell = new Text();

    GroupKeys(int columns) {
        this.columns = columns;
    }

    /** Returns the keys of some rows' groups, borrowed until the next. */
    Column groups(Column[] texts, int rows) {
        if (columns == 1 && (liesInPlainBytes(texts[0]) || !anyNeedsEscapes(texts[0]))) {
            return texts[0];
        }
        TextBuilder out = groups.reset(Type.STRING, rows).builder();
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                appendEscaped(texts[column].get(row, cell), column > 0 ? out.appendByte(SEPARATOR) : out);
            }
            groups.end(row, Column.TEXT);
        }
        return groups;
    }

    /** Returns the key of an extra, borrowed until the next. */
    Text extra(Text group, int tag, Text value) {
        extra.clear().append(group).appendByte(SEPARATOR);
        return extra.appendByte(tag >> 8).appendByte(tag).append(value).text();
    }

    /** Returns how many bytes of a key name its group. */
    int groupLength(Text key) {
        int end = key.indexOf(SEPARATOR, 0);
        for (int column = 1; column < columns && end >= 0; column++) {
            end = key.indexOf(SEPARATOR, end + 1);
        }
        return end < 0 ? key.length() : end;
    }

    static int tag(Text extra, int groupLength) {
        return (extra.byteAt(groupLength + 1) & 0xFF) << 8 | (extra.byteAt(groupLength + 2) & 0xFF);
    }

    /** Returns an extra's value, borrowed until the next. */
    Text value(Text extra, int groupLength) {
        return value.set(extra, groupLength + 1 + TAG_BYTES, extra.length());
    }

    /** Appends the column at a place in a group's key, and returns the place of the next. */
    static int readColumn(Text group, int from, TextBuilder out) {
        byte[] bytes = group.array();
        int end = group.offset() + group.length();
        int start = group.offset() + from;
        int at;
        while ((at = Bytes.indexOfEither(bytes, start, end, SEPARATOR, ESCAPE)) >= 0 && bytes[at] == ESCAPE) {
            out.append(bytes, start, at - start).appendByte(bytes[at + 1] - 1);
            start = at + 2;
        }
        int stop = at < 0 ? end : at;
        out.append(bytes, start, stop - start);
        return stop + 1 - group.offset();
    }

    private static void appendEscaped(Text column, TextBuilder group) {
        if (escapes(column.array(), column.offset(), column.offset() + column.length()) == 0) {
            group.append(column);
            return;
        }
        for (int i = 0; i < column.length(); i++) {
            byte next = column.byteAt(i);
            if (next == SEPARATOR || next == ESCAPE) {
                group.appendByte(ESCAPE).appendByte(next + 1);
            } else {
                group.appendByte(next);
            }
        }
    }

    /** Returns whether the texts lie close together among bytes with nothing to escape, which one pass shows soonest. */
    private static boolean liesInPlainBytes(Column texts) {
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        int size = texts.size();
        if (size == 0) {
            return true;
        }
        int from = starts[0];
        int to = ends[size - 1];
        int outside = 0;
        for (int row = 0; row < size; row++) {
            outside |= (starts[row] - from) | (to - ends[row]);
        }
        return outside >= 0
                && to - from <= (long) CLOSE_BYTES_PER_ROW * size
                && escapesAnywhere(texts.bytes(), from, to) == 0;
    }

    private static boolean anyNeedsEscapes(Column texts) {
        byte[] bytes = texts.bytes();
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        long found = 0;
        for (int row = 0; row < texts.size(); row++) {
            found |= escapes(bytes, starts[row], ends[row]);
        }
        return found != 0;
    }

    /** Returns 0 unless a range has a byte to escape. */
    private static long escapes(byte[] bytes, int start, int end) {
        int length = end - start;
        if (length > 2 * Long.BYTES || start > bytes.length - 2 * Long.BYTES) {
            return escapesAnywhere(bytes, start, end);
        }
        // Two words cover most keys with no branch on their length.
        int first = Long.numberOfTrailingZeros(belowTwo(Bytes.getLong(bytes, start)));
        int second = Long.numberOfTrailingZeros(belowTwo(Bytes.getLong(bytes, start + Long.BYTES)));
        int plainBytes = (first + (second & -(first >>> 6))) >>> 3;
        return plainBytes < length ? 1 : 0;
    }

    private static long escapesAnywhere(byte[] bytes, int start, int end) {
        long low = 0;
        int at = start;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            low |= belowTwo(Bytes.getLong(bytes, at));
        }
        int bits = 4 * (end - at);
        return low | belowTwo(Bytes.getLong(bytes, at, end - at) | -1L << bits << bits);
    }

    /** Marks the first byte that is 0 or 1, and perhaps some after it. */
    private static long belowTwo(long word) {
        return (word - 2 * LOW_BITS) & ~word & HIGH_BITS;
    }
}
