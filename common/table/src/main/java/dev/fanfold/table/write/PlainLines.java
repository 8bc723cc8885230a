package dev.fanfold.table.write;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import java.util.Arrays;
import java.util.List;

/**
 * Makes the CSV lines of a batch's rows whose cells need no quotes. It copies the cells of some rows a column at a time,
 * each row into a slot of its own, and then checks each line as a whole, which is quicker than cell by cell.
 */
final class PlainLines {
    /** Small enough for the first-level cache. */
    private static final int SLOTS_BYTES = 16 << 10;

    private static final int MAX_SLOTS = 128;

    /** The longest cell that is copied by words. */
    private static final int COPY_BYTES = 4 * Long.BYTES;

    /** Has -1 for each byte that a text needs care if it starts with. */
    private static final byte[] UNUSUAL_STARTS = new byte[256];

    static {
        for (int first = 0; first < UNUSUAL_STARTS.length; first++) {
            UNUSUAL_STARTS[first] =
                    (byte) ((byte) first == CsvEncoder.BYTE_ORDER_MARK || Formulas.mayStartWith((byte) first) ? -1 : 0);
        }
    }

    private final byte delimiter;
    private final byte[] slots = new byte[SLOTS_BYTES];
    private final int[] lineEnds = new int[MAX_SLOTS];

    /** Is negative for each row with a cell that its kind or its first byte keeps from simply being copied. */
    private int[] unusual = {};

    private List<Column> columns = List.of();
    private int[] longest = {};
    private long slotBytes;
    private int firstRow;
    private int filled;

    PlainLines(byte delimiter) {
        this.delimiter = delimiter;
    }

    void start(List<Column> given) {
        columns = given;
        longest = longest.length == given.size() ? longest : new int[given.size()];
        int rows = given.isEmpty() ? 0 : given.get(0).size();
        unusual = unusual.length < rows ? new int[2 * rows] : unusual;
        Arrays.fill(unusual, 0, rows, 0);
        slotBytes = COPY_BYTES;
        for (int i = 0; i < longest.length; i++) {
            longest[i] = inspect(given.get(i));
            slotBytes += longest[i] + 1L;
        }
        filled = 0;
    }

    /** Appends a row's line, or returns false if that may take more than copying. It is quick for rows that ascend. */
    boolean tryAppend(int row, TextBuilder out) {
        if (slotBytes > SLOTS_BYTES || longest.length == 0) {
            return false;
        }
        if (row < firstRow || row >= firstRow + filled) {
            fill(row);
        }
        int slot = row - firstRow;
        int start = slot * (int) slotBytes;
        int end = lineEnds[slot] - 1;
        boolean plain = unusual[row] == 0 && countSpecial(start, end) == longest.length - 1;
        if (plain) {
            out.append(slots, start, end - start);
        }
        return plain;
    }

    /** Marks the rows with an unusual cell, and returns the longest cell's length. */
    private int inspect(Column column) {
        byte[] bytes = column.bytes();
        byte[] kinds = column.kinds();
        int[] starts = column.starts();
        int[] ends = column.ends();
        int[] marks = unusual;
        int most = 0;
        for (int row = 0, size = column.size(); row < size; row++) {
            int length = ends[row] - starts[row];
            most = Math.max(most, length);
            if (kinds[row] == Column.TEXT && (length == 0 || UNUSUAL_STARTS[bytes[starts[row]] & 0xFF] != 0)) {
                marks[row] = -1;
            }
        }
        return most;
    }

    private void fill(int row) {
        firstRow = row;
        filled = Math.min(columns.get(0).size() - row, Math.min(MAX_SLOTS, SLOTS_BYTES / (int) slotBytes));
        for (int slot = 0; slot < filled; slot++) {
            lineEnds[slot] = slot * (int) slotBytes;
        }
        for (int i = 0; i < longest.length; i++) {
            copy(columns.get(i), longest[i]);
        }
        for (int slot = 0; slot < filled; slot++) {
            Bytes.setLong(slots, lineEnds[slot] - 1, Bytes.HIGH_BITS);
        }
    }

    private void copy(Column column, int most) {
        for (int slot = 0; (slot = copyShort(column, slot, most)) < filled; slot++) {
            int from = column.starts()[firstRow + slot];
            int length = column.ends()[firstRow + slot] - from;
            System.arraycopy(column.bytes(), from, slots, lineEnds[slot], length);
            slots[lineEnds[slot] + length] = delimiter;
            lineEnds[slot] += length + 1;
        }
    }

    /**
     * Copies as many words as the longest cell needs, which unlike a cell's own length the processor can foresee. Returns
     * the slot of the first cell that cannot be copied so.
     */
    private int copyShort(Column column, int first, int most) {
        byte[] source = column.bytes();
        int[] starts = column.starts();
        int[] ends = column.ends();
        byte[] target = slots;
        int[] places = lineEnds;
        byte separator = delimiter;
        int row = firstRow;
        int count = filled;
        for (int slot = first; slot < count; slot++) {
            int from = starts[row + slot];
            int length = ends[row + slot] - from;
            int to = places[slot];
            if (length > COPY_BYTES || from > source.length - COPY_BYTES) {
                return slot;
            }
            Bytes.setLong(target, to, Bytes.getLong(source, from));
            if (most > Long.BYTES) {
                Bytes.setLong(target, to + 8, Bytes.getLong(source, from + 8));
            }
            if (most > 2 * Long.BYTES) {
                Bytes.setLong(target, to + 16, Bytes.getLong(source, from + 16));
                Bytes.setLong(target, to + 24, Bytes.getLong(source, from + 24));
            }
            target[to + length] = separator;
            places[slot] = to + length + 1;
        }
        return count;
    }

    /** Counts the delimiters, the quotes, and the bytes below 16, such as line ends. */
    private int countSpecial(int from, int to) {
        long delimiters = delimiter * Bytes.LOW_BITS;
        int special = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = Bytes.getLong(slots, at);
            long ascii = word & ~Bytes.HIGH_BITS;
            // Each sum keeps its high bit clear for one kind of byte.
            long others = (ascii + 0x70 * Bytes.LOW_BITS)
                    & ((ascii ^ CsvEncoder.QUOTE * Bytes.LOW_BITS) + ~Bytes.HIGH_BITS)
                    & ((ascii ^ delimiters) + ~Bytes.HIGH_BITS);
            special += Long.bitCount(~(others | word) & Bytes.HIGH_BITS);
        }
        return special;
    }
}
