package dev.fanfold.jobs.groupby;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Counter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.TableInput;
import dev.fanfold.table.schema.Conversions;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.Routes;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers finished groups into columns, and hands those to the table's writer. */
final class ResultTable {
    private static final int BATCH_ROWS = 256;
    private static final int BATCH_KEY_BYTES = 1 << 20;
    private static final int WIDE_DECIMAL_DIGITS = 38;
    private static final byte SEPARATOR = ',';
    static final String GUARDED_KEYS =
            "Note: keys given a leading ' so that no spreadsheet runs them (--raw-keys leaves it out)";

    private final Plan plan;
    private final Grouping query;
    private final OutputFormat format;
    private final TableInput input;
    private final int keyCount;
    private final List<Column> texts = new ArrayList<>();
    private final List<Column> typed = new ArrayList<>();
    private final List<Integer> written = new ArrayList<>();
    private final List<Column> partitions = new ArrayList<>();
    private final Routes routes;
    private @Nullable Schema schema;
    private @Nullable Shape shape;
    private int rows;
    private int keyBytes;

    ResultTable(Plan plan, Grouping query) {
        this.plan = plan;
        this.query = query;
        format = requireNonNull(query.output().format());
        keyCount = query.by().size();
        TableWriter.requireDirectory(Hooks.of(plan), format, query.output().isPartitioned());
        input = new TableInput(plan, Hooks.MAIN, query::query);
        if (query.isTyped()) {
            input.want(() -> new Survey.Wants(Survey.Depth.TYPES, false, 0, false, 0));
        }
        for (int i = 0; i < keyCount + query.measures().size(); i++) {
            texts.add(new Column().reset(Type.UNTYPED, BATCH_ROWS));
            typed.add(new Column());
            if (i >= keyCount
                    || !query.output().partitions().contains(query.by().get(i))) {
                written.add(i);
            }
        }
        query.output()
                .partitions()
                .forEach(column -> partitions.add(texts.get(query.by().indexOf(column))));
        routes = new Routes(query.output().partitions());
    }

    /** Returns the rows. Where the result has types, they are checked against those that it takes from them. */
    Flow<Batch> input() {
        return !query.isTyped()
                ? input.batches()
                : input.batches().filter(batch -> {
                    if (!query.query().select().isEmpty()) {
                        schema().start(batch);
                        schema().typed(batch);
                    }
                    return true;
                });
    }

    /** Ends the job with a step that adds groups. */
    <T> void write(Flow<T> flow, Mapper<T, TableWriter> step) {
        query.output().write(plan, flow, this::shape, new Mapper<T, TableWriter>() {
            @Override
            public void map(T record, TableWriter writer) throws Exception {
                step.map(record, writer);
            }

            @Override
            public void finish(TableWriter writer) throws Exception {
                step.finish(writer);
                flush(writer);
            }
        });
    }

    void add(Text group, Totals totals, TableWriter writer) {
        for (int i = 0; i < query.measures().size(); i++) {
            Column column = texts.get(keyCount + i);
            column.end(rows, totals.append(query.measures().get(i), column.builder()) ? Column.NUMBER : Column.NULL);
        }
        addKeys(group, writer);
    }

    /** Appends a group's figures for {@link #addPacked}. */
    void pack(Totals totals, TextBuilder out) {
        for (Measure measure : query.measures()) {
            totals.append(measure, out);
            out.appendByte(SEPARATOR);
        }
    }

    void addPacked(Text group, Text figures, TableWriter writer) {
        for (int i = keyCount, at = 0; i < texts.size(); i++) {
            int end = figures.indexOf(SEPARATOR, at);
            texts.get(i).builder().append(figures.array(), figures.offset() + at, end - at);
            texts.get(i).end(rows, end > at ? Column.NUMBER : Column.NULL);
            at = end + 1;
        }
        addKeys(group, writer);
    }

    /** The group of the rows without a value has an empty text in JSON, and elsewhere a null. */
    private void addKeys(Text group, TableWriter writer) {
        for (int i = 0, at = 0; i < keyCount; i++) {
            Column column = texts.get(i);
            int start = at;
            at = GroupKeys.readColumn(group, at, column.builder());
            column.end(
                    rows,
                    at > start + 1 || (format == OutputFormat.JSONL && !partitions.contains(column))
                            ? Column.TEXT
                            : Column.NULL);
        }
        keyBytes += group.length();
        if (++rows == BATCH_ROWS || keyBytes > BATCH_KEY_BYTES) {
            flush(writer);
        }
    }

    private void flush(TableWriter writer) {
        List<Column> columns = new ArrayList<>();
        for (int place : written) {
            texts.get(place).truncate(rows);
            columns.add(query.isTyped() ? convert(place, shape().fields().get(columns.size())) : texts.get(place));
        }
        routes.start(partitions);
        writer.write(columns, rows, routes);
        texts.forEach(column -> column.reset(Type.UNTYPED, BATCH_ROWS));
        rows = 0;
        keyBytes = 0;
    }

    private Column convert(int place, Field field) {
        try {
            NullWords nulls =
                    new NullWords(place < keyCount ? query.query().table().nulls() : List.of());
            return Conversions.fromText(texts.get(place), field.type(), nulls, typed.get(place));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new BadInputException(
                    "A value of " + field.name() + " is too large for its type in Parquet. CSV holds any number.");
        }
    }

    private Schema schema() {
        if (schema == null) {
            schema = input.schema(List.of());
        }
        return schema;
    }

    private Shape shape() {
        if (shape == null) {
            List<String> titles = new ArrayList<>(query.by());
            for (Measure measure : query.measures()) {
                String title = measure.title();
                while (titles.contains(title)) {
                    title += "_";
                }
                titles.add(title);
            }
            List<Field> fields = new ArrayList<>();
            written.forEach(place ->
                    fields.add(Field.optional(titles.get(place), query.isTyped() ? typeOf(place) : Type.STRING)));
            Counter guarded = query.output().guardsFormulas()
                    ? amount -> plan.counter(GUARDED_KEYS).add(amount)
                    : amount -> {};
            shape = Shape.of(format, format.delimiter(), fields, query.output().guardsFormulas(), guarded);
        }
        return shape;
    }

    /** Groups go by their text, so a key keeps a guessed type only if no two texts are one value of it. */
    private Type typeOf(int place) {
        if (place < keyCount) {
            Type type = typeOf(query.by().get(place));
            boolean counts = type.kind() == Type.Kind.INT && input.firstForm().decimalMark() == '.';
            boolean oneText = counts || type.kind() == Type.Kind.DATE || type.kind() == Type.Kind.BOOLEAN;
            return oneText || (place < schema().fields().size() && !schema().isGuessed(place)) ? type : Type.STRING;
        }
        Measure measure = query.measures().get(place - keyCount);
        return switch (measure.kind()) {
            case COUNT, DISTINCT -> Type.LONG;
            case MEAN, PERCENTILE -> Type.DOUBLE;
            case SUM, MIN, MAX -> {
                Type type = typeOf(measure.column());
                yield switch (type.kind()) {
                    case INT -> Type.LONG;
                    case UINT, DECIMAL ->
                        Type.decimal(
                                Math.max(WIDE_DECIMAL_DIGITS, type.kind() == Type.Kind.DECIMAL ? type.size() : 0),
                                type.scale());
                    default -> Type.DOUBLE;
                };
            }
        };
    }

    /** An input without files has no columns. */
    private Type typeOf(String column) {
        int place = query.query().select().indexOf(column);
        return place < schema().fields().size() ? schema().fields().get(place).type() : Type.STRING;
    }
}
