package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.json.JsonLines;
import dev.fanfold.table.json.JsonScanner;
import dev.fanfold.table.json.JsonValues;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;

/** Finds the unit of the numbers that a JSON Lines file has in a field's strings. */
public final class JsonUnits {
    private static final JsonValues.Oddities IGNORED = new JsonValues.Oddities() {
        @Override
        public void notANumber() {}

        @Override
        public void halfOfASurrogatePair(int index) {}
    };

    private JsonUnits() {}

    /** Returns that of the first such number at the head of the file. */
    public static int sniff(Source source, String field) throws IOException {
        JsonValues values = new JsonValues(field);
        JsonScanner scanner = new JsonScanner(List.of(values), null);
        ColumnSample sample = new ColumnSample();
        Column column = new Column();
        int[] onlyRow = {0};
        byte[] bytes;
        try (InputStream in = source.open(source.start(), source.start() + NumberSniffer.SAMPLE_BYTES)) {
            bytes = in.readNBytes(NumberSniffer.SAMPLE_BYTES);
        }
        int length = bytes.length;
        bytes = Arrays.copyOf(bytes, length + 2 * Long.BYTES);
        bytes[length] = '\n';
        for (int at = 0; at < length && sample.unit() == ColumnSample.NO_NUMBER; at++) {
            try {
                scanner.startBatch();
                at = scanner.scan(bytes, JsonLines.afterLeadIn(bytes, at), 0);
                values.load(bytes, onlyRow, column.reset(Type.DYNAMIC, 1), IGNORED);
                if (column.kinds()[0] == Column.TEXT) {
                    sample.add(column.get(0, new Text()));
                }
            } catch (JsonScanner.MalformedException e) {
                at = JsonLines.lineEnd(bytes, at, length + 1);
            }
        }
        return Math.max(NumberParser.NO_UNIT, sample.unit());
    }
}
