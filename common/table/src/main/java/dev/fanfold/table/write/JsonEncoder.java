package dev.fanfold.table.write;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.json.JsonStrings;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import java.util.List;

/** Writes rows as JSON objects. A field that a row lacked stays out. */
final class JsonEncoder implements RowEncoder {
    private final Text[] names;
    private final Text cell = new Text();
    private Column[] columns = {};

    JsonEncoder(List<Field> fields) {
        names = new Text[fields.size()];
        for (int i = 0; i < names.length; i++) {
            TextBuilder name = new TextBuilder();
            JsonStrings.append(Text.of(fields.get(i).name()), name);
            names[i] = name.appendByte(':').text();
        }
    }

    @Override
    public void start(List<Column> given) {
        columns = given.toArray(columns.length == given.size() ? columns : new Column[0]);
    }

    @Override
    public void append(int row, TextBuilder out) {
        int before = '{';
        for (int i = 0; i < columns.length; i++) {
            byte kind = columns[i].kinds()[row];
            if (kind == Column.ABSENT) {
                continue;
            }
            out.appendByte(before).append(names[i]);
            before = ',';
            columns[i].get(row, cell);
            if (kind == Column.TEXT) {
                JsonStrings.append(cell, out);
            } else if (kind == Column.NULL) {
                out.appendByte('n').appendByte('u').appendByte('l').appendByte('l');
            } else if (kind == Column.NESTED && columns[i].type().isDeclared()) {
                appendOnOneLine(out);
            } else {
                out.append(cell);
            }
        }
        (before == '{' ? out.appendByte('{') : out).appendByte('}');
    }

    @Override
    public void join(Text left, Text right, TextBuilder out) {
        int closing = Bytes.lastIndexOf(left.array(), left.offset(), left.offset() + left.length(), (byte) '}');
        out.append(left.array(), left.offset(), closing - left.offset());
        if (left.indexOf((byte) '"', 0) >= 0 && right.length() > "{}".length()) {
            out.appendByte(',');
        }
        out.append(right.array(), right.offset() + 1, right.length() - 1);
    }

    /** Parquet's JSON may be laid out over several lines. */
    private void appendOnOneLine(TextBuilder out) {
        byte[] bytes = cell.array();
        int from = cell.offset();
        int end = from + cell.length();
        for (int at; (at = Bytes.indexOfEither(bytes, from, end, (byte) '\n', (byte) '\r')) >= 0; from = at + 1) {
            out.append(bytes, from, at - from).appendByte(' ');
        }
        out.append(bytes, from, end - from);
    }
}
