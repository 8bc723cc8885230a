package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Pair;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.jobs.similarity.Sketches;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.TableWriter;
import java.util.List;
import java.util.Objects;

/** The table of {@code --list}: each dropped record, the record that stays in its place, and how similar they are. */
final class Listing implements Mapper<Pair<Long, Text>, TableWriter> {
    private static final int BATCH_ROWS = 256;
    private static final double UNITS = 1000;
    private static final List<Field> FIELDS = List.of(
            Field.optional("id", Type.STRING),
            Field.optional("kept", Type.STRING),
            Field.optional("similarity", Type.DOUBLE));

    private final OutputChoice choice;
    private final Column ids = new Column().reset(Type.STRING, BATCH_ROWS);
    private final Column kept = new Column().reset(Type.STRING, BATCH_ROWS);
    private final Column similarities = new Column().reset(Type.DOUBLE, BATCH_ROWS);
    private final Column texts = new Column();
    private int rows;

    private Listing(OutputChoice choice) {
        this.choice = choice;
    }

    /** Makes a row of each link to a root, under its member's place. */
    static final class Rows extends Compare {
        private final Sizes sizes;
        private final TextBuilder row = new TextBuilder();

        Rows(Plan plan) {
            sizes = new Sizes(plan);
        }

        @Override
        void compare(long leader, Card leaders, long member, Card members, PairEmitter<Long, Text> out) {
            sizes.drop(members.storedBytes());
            // Rounding down keeps 1 for the texts that are found the same.
            long units = (long) (Sketches.similarity(leaders.sketch(), members.sketch()) * UNITS + 1e-9);
            out.emit(
                    member,
                    OrderedLongs.append(
                                    units,
                                    row.clear().appendField(members.name()).appendField(leaders.name()))
                            .text());
        }

        @Override
        public void finish(PairEmitter<Long, Text> out) {
            sizes.count();
        }
    }

    static void write(Plan plan, Pairs<Long, Text> rows, OutputChoice given) {
        OutputChoice choice = new OutputChoice(
                Objects.requireNonNullElse(given.format(), OutputFormat.CSV), List.of(), given.guardsFormulas());
        TableWriter.requireDirectory(Hooks.of(plan), choice.format(), false);
        choice.write(
                plan,
                rows.first(Long.MAX_VALUE).entries(),
                () -> choice.shape(FIELDS, Form.PARQUET, plan),
                new Listing(choice));
    }

    @Override
    public void map(Pair<Long, Text> row, TableWriter writer) {
        int at = readName(row.value(), readName(row.value(), 0, ids), kept);
        similarities.longs()[rows] = Double.doubleToRawLongBits((double) OrderedLongs.read(row.value(), at) / UNITS);
        similarities.kinds()[rows] = Column.NUMBER;
        if (++rows == BATCH_ROWS) {
            finish(writer);
        }
    }

    @Override
    public void finish(TableWriter writer) {
        List<Column> columns = List.of(ids, kept, similarities);
        columns.forEach(column -> column.truncate(rows));
        writer.write(
                choice.format() == OutputFormat.PARQUET
                        ? columns
                        : List.of(ids, kept, Scalars.asText(similarities, texts)),
                rows,
                null);
        columns.forEach(column -> column.reset(column.type(), BATCH_ROWS));
        rows = 0;
    }

    private int readName(Text row, int from, Column into) {
        int before = into.builder().length();
        int after = into.builder().readField(row, from);
        into.end(rows, into.builder().length() > before ? Column.TEXT : Column.NULL);
        return after;
    }
}
