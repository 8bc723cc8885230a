package dev.fanfold.table.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.RowEncoder;
import dev.fanfold.table.write.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of batches as JSON objects for Python's parser, which takes NaN and Infinity. It guesses no types, so
 * what a row becomes does not depend on any other row: a value without a type is a string, and so is a decimal.
 */
public final class JsonRows {
    private final List<FileColumn> fields = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final TextBuilder encoded = new TextBuilder();
    private final Text raw = new Text();
    private RowEncoder encoder = encoderOf(List.of());
    private @Nullable Batch batch;
    private boolean copies;

    public JsonRows() {}

    /** Starts on a batch, and may drop rows from it. */
    public void start(Batch next) {
        batch = next;
        Form form = next.file().form();
        copies = form.rawFields() == Form.ALL;
        if (copies) {
            next.dropRejected();
            return;
        }
        use(next.fields());
        for (FileColumn field : fields) {
            next.values(next.withMark(field, (byte) '.'));
        }
        next.dropRejected();
        for (int i = 0; i < fields.size(); i++) {
            Column texts = next.text(next.withMark(fields.get(i), (byte) '.'));
            setKinds(columns.get(i).resetTo(texts, texts.type()), fields.get(i), form);
        }
        encoder.start(columns);
    }

    /** Returns a row, without a line end. It is borrowed until the next. */
    public Text row(int index) {
        Batch rows = requireNonNull(batch);
        if (copies) {
            rows.file().raw(rows.rows()[index], raw);
            return raw;
        }
        encoder.append(index, encoded.clear());
        return encoded.text();
    }

    private void use(List<FileColumn> given) {
        if (given.equals(fields)) {
            return;
        }
        fields.clear();
        fields.addAll(given);
        encoder = encoderOf(fields);
        columns.clear();
        fields.forEach(field -> columns.add(new Column()));
    }

    private static RowEncoder encoderOf(List<FileColumn> columns) {
        List<Field> named = new ArrayList<>();
        columns.forEach(column -> named.add(column.field()));
        return Shape.of(OutputFormat.JSONL, (byte) ',', named, false, amount -> {})
                .encoder();
    }

    /** Departs from the kinds that a file of JSON Lines is written with. */
    private static void setKinds(Column texts, FileColumn column, Form form) {
        Type.Kind type = column.field().type().kind();
        if (type == Type.Kind.DECIMAL) {
            replaceKind(texts, Column.NUMBER, Column.TEXT);
        } else if (type == Type.Kind.FLOAT || type == Type.Kind.DOUBLE) {
            replaceKind(texts, Column.TEXT, Column.NUMBER);
        } else if (type == Type.Kind.UNTYPED && form.format() == Table.Format.CSV) {
            for (int i = 0; i < texts.size(); i++) {
                if (texts.starts()[i] == texts.ends()[i]) {
                    texts.kinds()[i] = column.isSurplus() ? Column.ABSENT : Column.TEXT;
                }
            }
        }
    }

    private static void replaceKind(Column texts, byte old, byte wanted) {
        byte[] kinds = texts.kinds();
        for (int i = 0; i < texts.size(); i++) {
            kinds[i] = kinds[i] == old ? wanted : kinds[i];
        }
    }
}
