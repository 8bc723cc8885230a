package dev.fanfold.table.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.Routes;
import dev.fanfold.table.write.RowEncoder;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one input's batches into encoded rows. A row that needs no change keeps its bytes. */
public final class BatchEncoder {
    private final Schema schema;
    private final Shape shape;
    private final RowEncoder encoder;
    private final @Nullable Routes routes;
    private final int firstPartition;
    private final int partitions;
    private final boolean mayCopy;
    private final List<Column> partitionTexts = new ArrayList<>();
    private final TextBuilder encoded = new TextBuilder();
    private final Text raw = new Text();
    private @Nullable Batch batch;
    private List<Column> current = List.of();
    private boolean copies;

    /**
     * @param firstField where the schema's fields start among the shape's
     * @param partitions null if the table has none, and otherwise those that this input has
     * @param firstPartition where those start among the query's columns
     * @param copiesRows false if the shape may give the fields other names
     */
    public BatchEncoder(
            Schema schema,
            Shape shape,
            int firstField,
            @Nullable List<String> partitions,
            int firstPartition,
            boolean copiesRows) {
        this.schema = schema;
        this.shape = shape;
        this.firstPartition = firstPartition;
        encoder = shape.encoder(firstField, firstField + schema.fields().size());
        List<String> names = new ArrayList<>();
        for (String name : partitions == null ? List.<String>of() : partitions) {
            names.add(schema.spelling(name));
        }
        this.partitions = names.size();
        routes = partitions == null ? null : new Routes(names);
        mayCopy = copiesRows && !(shape.guardsFormulas() && shape.format().isDelimited() && !shape.isLines());
    }

    /** Starts on a batch, and may drop rows from it. */
    public void start(Batch next) {
        batch = next;
        Form form = next.file().form();
        boolean sameSyntax = shape.format().isDelimited()
                ? form.format() == Table.Format.CSV
                        && form.delimiter() == shape.delimiter()
                        && form.decimalMark() == shape.decimalMark()
                : form.format() == Table.Format.JSONL && shape.format() == OutputFormat.JSONL;
        copies = schema.start(next) && sameSyntax && mayCopy;
        partitionTexts.clear();
        for (int i = 0; i < partitions; i++) {
            partitionTexts.add(next.text(next.withMark(next.column(firstPartition + i), (byte) '.')));
        }
        next.dropRejected();
        boolean allCopied = copies;
        for (int i = 0; allCopied && i < next.size(); i++) {
            allCopied = next.file().raw(next.rows()[i], raw);
        }
        if (!allCopied) {
            columns(next);
        }
        if (routes != null) {
            routes.start(partitionTexts);
        }
    }

    /** Returns a row, which is routed if the table has partitions. It is borrowed until the next. */
    public Text row(int index) {
        Batch rows = requireNonNull(batch);
        boolean copied = copies && rows.file().raw(rows.rows()[index], raw);
        if (copied && routes == null) {
            return raw;
        }
        encoded.clear();
        if (routes != null) {
            routes.append(index, encoded);
        }
        if (copied) {
            return encoded.append(raw).text();
        }
        encoder.append(index, encoded);
        return encoded.text();
    }

    /** Returns a row of nulls, as {@link #row} would. */
    public Text nulls() {
        List<Column> none = new ArrayList<>();
        for (Field field : schema.fields()) {
            none.add(new Column().resetToNulls(field.type(), 1, Column.NULL));
        }
        TextBuilder row = new TextBuilder();
        if (routes != null) {
            routes.start(Collections.nCopies(partitions, new Column().resetToNulls(Type.STRING, 1, Column.NULL)));
            routes.append(0, row);
        }
        encoder.start(none);
        encoder.append(0, row);
        return row.text();
    }

    /** Writes all rows of a batch, by columns where it can. */
    public void write(Batch next, TableWriter writer) {
        start(next);
        if (copies) {
            for (int i = 0; i < next.size(); i++) {
                writer.write(row(i));
            }
        } else {
            writer.write(current, next.size(), routes);
        }
    }

    private void columns(Batch rows) {
        current = switch (shape.format()) {
            case CSV, TSV -> schema.texts(rows, shape.decimalMark());
            case JSONL -> schema.jsonValues(rows);
            case PARQUET -> schema.typed(rows);
        };
        encoder.start(current);
    }
}
