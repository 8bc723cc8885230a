package dev.fanfold.table.write;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.HiveFolders;
import java.util.List;

/**
 * Gives rows their partitions' folders. In a table with partitions, each encoded row travels behind its folder:
 *
 * <pre>
 * the folder's length | the folder | the row
 * </pre>
 */
public final class Routes {
    private final Text[] names;
    private final TextBuilder folder = new TextBuilder();
    private final Text value = new Text();
    private List<Column> values = List.of();

    /** Takes the names of the columns that make the folders. */
    public Routes(List<String> columns) {
        names = new Text[columns.size()];
        for (int i = 0; i < names.length; i++) {
            TextBuilder name = new TextBuilder();
            HiveFolders.appendName(columns.get(i), name);
            names[i] = name.text();
        }
    }

    /** Takes those columns as text. */
    public void start(List<Column> texts) {
        values = texts;
    }

    /** Appends what comes before a row. */
    public void append(int row, TextBuilder out) {
        folder.clear();
        for (int i = 0; i < names.length; i++) {
            Column column = values.get(i);
            HiveFolders.appendValue(column.isNull(row) ? null : column.get(row, value), folder.append(names[i]));
        }
        append(folder.text(), out);
    }

    public static void append(Text folder, TextBuilder out) {
        OrderedLongs.append(folder.length(), out).append(folder);
    }

    /** Points two texts at the halves of a routed row. */
    public static void split(Text routed, Text folder, Text row) {
        int start = OrderedLongs.sizeAt(routed, 0);
        int end = start + (int) OrderedLongs.read(routed, 0);
        folder.set(routed, start, end);
        row.set(routed, end, routed.length());
    }
}
