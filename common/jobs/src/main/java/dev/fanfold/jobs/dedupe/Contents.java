package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.json.CanonicalJson;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the bytes by which each row of a batch is compared. They are equal only for rows with the same values: the value of
 * a single column itself, and otherwise each value after its length.
 */
final class Contents {
    private static final List<Text> JSON_WORDS =
            List.of(Text.of("true"), Text.of("false"), Text.of("Infinity"), Text.of("-Infinity"));

    private final int firstColumn;
    private final int keyColumns;
    private final boolean asText;
    private final List<Part> parts = new ArrayList<>();
    private final List<FileColumn> lastFields = new ArrayList<>();
    private final TextBuilder joined = new TextBuilder();
    private final TextBuilder nested = new TextBuilder();
    private final Text value = new Text();
    private boolean wholeRows;

    /** One column. Only in whole rows does its name count. */
    private static final class Part {
        final FileColumn column;
        final Text name;
        Column values = new Column();

        Part(FileColumn column, String name) {
            this.column = column;
            this.name = Text.of(name);
        }
    }

    /**
     * @param keyColumns how many of the query's columns are compared from the first one on, or 0 for whole rows
     * @param asText whether several values make one text, with a line break after each
     */
    Contents(int firstColumn, int keyColumns, boolean asText) {
        this.firstColumn = firstColumn;
        this.keyColumns = keyColumns;
        this.asText = asText;
    }

    void start(Batch batch) {
        wholeRows = keyColumns == 0 && !batch.file().form().isLines();
        List<FileColumn> fields = keyColumns == 0 ? batch.fields() : new ArrayList<>();
        for (int i = 0; i < keyColumns; i++) {
            fields.add(batch.column(firstColumn + i));
        }
        if (wholeRows && asText && (fields.size() > 1 || !batch.file().hasFixedFields())) {
            throw new UsageException("In a table, --near needs the column that holds the text, as in --by text.");
        }
        if (!fields.equals(lastFields)) {
            choose(fields, batch.file().form().format() == Table.Format.JSONL);
        }
        for (Part part : parts) {
            part.values = batch.text(wholeRows ? batch.withMark(part.column, (byte) '.') : part.column);
        }
    }

    /** Returns null if the only column has no value. The bytes are borrowed until the next row. */
    @Nullable
    Text of(int row) {
        if (parts.size() == 1 && (asText || !wholeRows)) {
            Column only = parts.get(0).values;
            return only.isNull(row) ? null : valueOf(only, row);
        }
        joined.clear();
        for (Part part : parts) {
            valueOf(part.values, row);
            if (asText) {
                joined.append(value).appendByte('\n');
            } else if (!wholeRows) {
                OrderedLongs.append(part.values.isNull(row) ? -1 : value.length(), joined)
                        .append(value);
            } else if (!part.values.isNull(row)) {
                // The string "1" is not the number 1, which CSV's 1 is.
                boolean quoted = part.values.kinds()[row] == Column.TEXT
                        && part.values.type().kind() != Type.Kind.UNTYPED
                        && looksTyped(value);
                OrderedLongs.append(part.name.length(), joined)
                        .append(part.name)
                        .appendByte(quoted ? 1 : 0);
                OrderedLongs.append(value.length(), joined).append(value);
            }
        }
        return joined.text();
    }

    private Text valueOf(Column column, int row) {
        column.get(row, value);
        if (column.kinds()[row] != Column.NESTED) {
            return value;
        }
        if (asText) {
            CanonicalJson.appendLeaves(value, nested.clear());
        } else {
            CanonicalJson.append(value, nested.clear());
        }
        return value.set(nested.text(), 0, nested.length());
    }

    /** Whole rows go by their names, so that neither the order of the columns matters nor a header's spelling. */
    private void choose(List<FileColumn> fields, boolean exactNames) {
        lastFields.clear();
        lastFields.addAll(fields);
        Map<String, Integer> uses = new HashMap<>();
        fields.forEach(field -> uses.merge(spelling(field), 1, Integer::sum));
        parts.clear();
        for (FileColumn field : fields) {
            boolean exact = exactNames || uses.getOrDefault(spelling(field), 0) > 1;
            parts.add(new Part(field, exact ? field.field().name() : spelling(field)));
        }
        if (wholeRows) {
            parts.sort((one, other) -> one.name.compareTo(other.name));
        }
    }

    private static String spelling(FileColumn field) {
        return field.field().name().strip().toLowerCase(Locale.ROOT);
    }

    /** Returns whether JSON might have these bytes as a value that is no string. */
    private static boolean looksTyped(Text text) {
        if (text.isEmpty()) {
            return false;
        }
        boolean number = true;
        for (int i = 0; number && i < text.length(); i++) {
            byte next = text.byteAt(i);
            boolean sign = (next == '-' || next == '+') && (i == 0 || (text.byteAt(i - 1) | 0x20) == 'e');
            number = sign || (next >= '0' && next <= '9') || next == '.' || (i > 0 && (next | 0x20) == 'e');
        }
        return number || text.byteAt(0) == '{' || text.byteAt(0) == '[' || JSON_WORDS.contains(text);
    }
}
