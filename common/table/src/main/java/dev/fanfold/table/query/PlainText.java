package dev.fanfold.table.query;

import dev.fanfold.api.Text;
import java.util.Locale;

/** Which files a job reads as lines, which make a table with the one column {@value #COLUMN}. A Parquet file never is. */
public enum PlainText {
    NONE,
    /** Those whose name says that they are text. */
    TXT,
    /** Also those whose name says nothing, unless they start as JSON Lines do. */
    UNLESS_TABLE,
    ALL;

    public static final String COLUMN = "line";

    /** What a file's suffix says of it. That of a compression may follow. */
    public enum Named {
        TEXT,
        TABLE,
        NEITHER;

        public static Named of(Text path) {
            String name = path.toString().toLowerCase(Locale.ROOT);
            String[] parts = name.substring(name.lastIndexOf('/') + 1).split("\\.", -1);
            Named named = NEITHER;
            for (int i = parts.length - 1; named == NEITHER && i >= Math.max(1, parts.length - 2); i--) {
                named = switch (parts[i]) {
                    case "txt" -> TEXT;
                    case "csv", "tsv", "jsonl", "ndjson", "json" -> TABLE;
                    default -> NEITHER;
                };
            }
            return named;
        }
    }
}
