package dev.fanfold.table.write;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Typed rows as bytes, on their way to a Parquet file. Each value is a number: 0 for null, and otherwise one more than
 * the count of its bytes, which follow. A fixed value counts none, and is a second number.
 */
final class PackedRows implements RowEncoder {
    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_BYTES = 1 << 20;

    private final List<Field> fields;
    private final boolean[] fixed;
    private final Text cell = new Text();
    private final List<Column> unpacked = new ArrayList<>();
    private Column[] columns = {};
    private int rows;
    private long bytes;

    PackedRows(List<Field> fields) {
        this.fields = fields;
        fixed = new boolean[fields.size()];
        for (int i = 0; i < fixed.length; i++) {
            fixed[i] = fields.get(i).type().isFixed();
        }
    }

    @Override
    public void start(List<Column> given) {
        columns = given.toArray(columns.length == given.size() ? columns : new Column[0]);
    }

    @Override
    public void append(int row, TextBuilder out) {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].isNull(row)) {
                OrderedLongs.append(0, out);
            } else if (fixed[i]) {
                OrderedLongs.append(columns[i].longs()[row], OrderedLongs.append(1, out));
            } else {
                OrderedLongs.append(columns[i].get(row, cell).length() + 1L, out)
                        .append(cell);
            }
        }
    }

    @Override
    public void join(Text left, Text right, TextBuilder out) {
        out.append(left).append(right);
    }

    /** Adds a row to those that {@link #takeUnpacked} gives, and returns whether they make a batch. */
    boolean unpack(Text row) {
        for (int i = 0, at = 0; i < fixed.length; i++) {
            if (i == unpacked.size()) {
                unpacked.add(new Column());
            }
            Type type = fields.get(i).type();
            Column column = rows == 0 ? unpacked.get(i).reset(type, BATCH_ROWS) : unpacked.get(i);
            int length = (int) OrderedLongs.read(row, at) - 1;
            at += OrderedLongs.sizeAt(row, at);
            if (length >= 0 && fixed[i]) {
                column.longs()[rows] = OrderedLongs.read(row, at);
                at += OrderedLongs.sizeAt(row, at);
            } else if (length >= 0) {
                column.builder().append(row.array(), row.offset() + at, length);
                at += length;
            }
            column.end(rows, length < 0 ? Column.NULL : type.valueKind());
        }
        bytes += row.length();
        return ++rows == BATCH_ROWS || bytes >= BATCH_BYTES;
    }

    boolean hasUnpacked() {
        return rows > 0;
    }

    /** Lends the columns until the next row is unpacked. */
    List<Column> takeUnpacked() {
        unpacked.forEach(column -> column.truncate(rows));
        rows = 0;
        bytes = 0;
        return unpacked;
    }
}
