package dev.fanfold.jobs.groupby;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.api.unstable.bytes.Bytes.LOW_BITS;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;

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

    private final int columns;
    private final TextBuilder group = new TextBuilder();
    private final TextBuilder extra = new TextBuilder();
    private final Text value = new Text();
    private final Text cell = new Text();

    GroupKeys(int columns) {
        this.columns = columns;
    }

    /** Returns the key of a row's group, borrowed until the next. */
    Text group(Column[] texts, int row) {
        if (columns == 1 && !needsEscapes(texts[0].get(row, cell))) {
            return cell;
        }
        group.clear();
        for (int column = 0; column < columns; column++) {
            if (column > 0) {
                group.appendByte(SEPARATOR);
            }
            appendEscaped(texts[column].get(row, cell));
        }
        return group.text();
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

    private void appendEscaped(Text column) {
        if (!needsEscapes(column)) {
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

    private static boolean needsEscapes(Text text) {
        byte[] bytes = text.array();
        int end = text.offset() + text.length();
        // Two words cover most keys with no branch on their length.
        long low = belowTwo(bytes, text.offset(), end) | belowTwo(bytes, text.offset() + Long.BYTES, end);
        for (int at = text.offset() + 2 * Long.BYTES; at < end; at += Long.BYTES) {
            low |= belowTwo(bytes, at, end);
        }
        return low != 0;
    }

    /** Looks at up to eight bytes, taking those past the end for large ones. */
    private static long belowTwo(byte[] bytes, int at, int end) {
        int bits = 4 * Math.max(0, Math.min(end - at, Long.BYTES));
        long word = Bytes.getLong(bytes, at, end - at) | -1L << bits << bits;
        return (word - 2 * LOW_BITS) & ~word & HIGH_BITS;
    }
}
