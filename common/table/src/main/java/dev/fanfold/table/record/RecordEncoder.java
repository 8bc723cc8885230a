package dev.fanfold.table.record;

import dev.fanfold.api.Output;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.table.record.RecordType.Component;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.Routes;
import dev.fanfold.table.write.RowEncoder;
import dev.fanfold.table.write.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Turns a job's records into the rows that a {@link dev.fanfold.table.write.TableWriter} takes, each with its folder. */
public final class RecordEncoder {
    private final List<ComponentWriter> writers = new ArrayList<>();
    private final List<Type> types = new ArrayList<>();

    /** Each holds one row: first those of the files, and then those of the folders. */
    private final List<Column> columns = new ArrayList<>();

    private final Shape shape;
    private final RowEncoder encoder;
    private final Routes routes;
    private final List<Column> written;

    /** Refuses records that the output could not hold. */
    public RecordEncoder(Output<?> output) {
        RecordType type = RecordType.of(output.type());
        OutputFormat format = OutputFormat.valueOf(output.format().name());
        if (format.isDelimited()) {
            type.requireFlat();
        }
        List<Field> fields = new ArrayList<>();
        for (Component component : type.components()) {
            if (!output.partitions().contains(component.name())) {
                fields.add(add(component, format == OutputFormat.PARQUET, output));
            }
        }
        if (fields.isEmpty()) {
            throw new UsageException(output.type().getSimpleName()
                    + " has no component for the files. It needs one that is not a partition's.");
        }
        for (String name : output.partitions()) {
            add(partition(name, type, output), false, output);
        }
        shape = Shape.of(format, format.delimiter(), fields, false, amount -> {});
        encoder = shape.encoder();
        written = List.copyOf(columns.subList(0, fields.size()));
        routes = new Routes(output.partitions());
        routes.start(columns.subList(fields.size(), columns.size()));
    }

    public Shape shape() {
        return shape;
    }

    /** Appends a record as a {@linkplain Routes routed} row, whose folder is empty if there are no partitions. */
    public void append(Record record, TextBuilder out) {
        for (int i = 0; i < writers.size(); i++) {
            writers.get(i).fill(record, types.get(i), columns.get(i));
        }
        routes.append(0, out);
        encoder.start(written);
        encoder.append(0, out);
    }

    private Field add(Component component, boolean typed, Output<?> output) {
        ComponentWriter writer = new ComponentWriter(component, component.type(), typed, output.scale());
        Field field = writer.field();
        writers.add(writer);
        types.add(typed ? field.type() : Type.DYNAMIC);
        columns.add(new Column());
        return field;
    }

    private static Component partition(String name, RecordType type, Output<?> output) {
        String refusal = output.type().getSimpleName() + " cannot be partitioned by " + Messages.quote(name) + ": ";
        int place = type.names().indexOf(name);
        if (place < 0) {
            throw new UsageException(refusal + "its components are " + Messages.list(type.names()) + ".");
        }
        Component component = type.components().get(place);
        if (!component.type().kind().isScalar()) {
            throw new UsageException(refusal + component.describe() + ", which cannot name a folder.");
        }
        if (Collections.frequency(output.partitions(), name) > 1) {
            throw new UsageException(refusal + "it is named twice.");
        }
        for (String other : type.names()) {
            if (!other.equals(name) && ColumnNames.loosely(other).equals(ColumnNames.loosely(name))) {
                throw new UsageException(
                        refusal + "readers would take " + Messages.quote(other) + " for it. Rename one of them.");
            }
        }
        return component;
    }
}
