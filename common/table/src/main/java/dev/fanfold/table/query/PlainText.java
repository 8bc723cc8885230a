package dev.fanfold.table.query;

import dev.fanfold.api.Text;
import java.util.List;
import java.util.Locale;

/**
 * Which files a job reads as lines, which make a table with the one column {@value #COLUMN}. A Parquet file never is.
 *
 * @param checked whether a line must be UTF-8, which it need not if it is only compared and copied
 */
public record PlainText(Choice choice, boolean checked) {
    public static final String COLUMN = "line";
    public static final PlainText NONE = new PlainText(Choice.NONE, true);

    private static final List<String> TABLES = List.of("csv", "tsv", "jsonl", "ndjson", "json");

    /** Files by their suffix, which that of a compression may follow. */
    public enum Choice {
        NONE,
        TXT,
        UNLESS_TABLE,
        ALL
    }

    public boolean includes(Text path) {
        if (choice == Choice.NONE || choice == Choice.ALL) {
            return choice == Choice.ALL;
        }
        String name = path.toString().toLowerCase(Locale.ROOT);
        String[] parts = name.substring(name.lastIndexOf('/') + 1).split("\\.", -1);
        for (int i = parts.length - 1; i >= Math.max(1, parts.length - 2); i--) {
            if (parts[i].equals("txt") || TABLES.contains(parts[i])) {
                return parts[i].equals("txt");
            }
        }
        return choice == Choice.UNLESS_TABLE;
    }
}
