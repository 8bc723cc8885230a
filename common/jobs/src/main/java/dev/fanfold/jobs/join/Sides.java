package dev.fanfold.jobs.join;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.BatchEncoder;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.plan.TableInput;
import dev.fanfold.table.query.Condition;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The two inputs of a join, and the table that they make: the left columns, and then the right ones but for the keys. */
final class Sides {
    /** The most that a task holds of the right side, if it has twice the memory. */
    private static final long LIGHT_BYTES = 64 << 20;

    private static final String RIGHT_SUFFIX = "_right";

    private final Plan plan;
    private final Hooks hooks;
    private final JoinOptions.Kind kind;
    private final OutputChoice choice;
    private final List<Condition> where;
    private final Side left;
    private final Side right;
    private @Nullable Shape shape;
    private boolean shared;

    /** One input, with its share of the options. */
    private final class Side {
        final Table table;
        final TableInput input;
        final List<Condition> conditions = new ArrayList<>();
        final List<String> partitions = new ArrayList<>();
        private @Nullable Schema schema;

        Side(String name, Table table) {
            this.table = table;
            input = new TableInput(plan, name, () -> {
                shareOptions();
                return new Query(table, conditions, List.of(), true).withMoreColumns(partitions);
            });
        }

        Schema schema() {
            if (schema == null) {
                shareOptions();
                List<String> without = new ArrayList<>(partitions);
                without.addAll(this == right ? table.columns() : List.of());
                schema = input.schema(without);
            }
            return schema;
        }
    }

    Sides(Plan plan, Arguments arguments) {
        this.plan = plan;
        hooks = Hooks.of(plan);
        kind = arguments.get(JoinOptions.KIND);
        choice = RowOptions.output(arguments);
        where = arguments.all(RowOptions.WHERE);
        TableWriter.requireDirectory(hooks, choice.format(), choice.isPartitioned());
        List<String> leftKeys = new ArrayList<>();
        List<String> rightKeys = new ArrayList<>();
        for (JoinOptions.Match match : arguments.all(JoinOptions.ON)) {
            leftKeys.add(match.left());
            rightKeys.add(match.right());
        }
        left = new Side(Hooks.MAIN, ReadingOptions.applyTo(Table.of(leftKeys), arguments));
        right = new Side(JoinOptions.WITH.name(), ReadingOptions.applyTo(Table.of(rightKeys), arguments));
        left.input.want(() -> new Survey.Wants(depth(), false, leftKeys.size(), false, 0));
        right.input.want(() -> new Survey.Wants(
                isAnti() ? Survey.Depth.NOTHING : depth(),
                false,
                rightKeys.size(),
                false,
                hooks.mayGuess() || isStoredLarge() ? 0 : lightBytes()));
    }

    TableInput left() {
        return left.input;
    }

    TableInput right() {
        return right.input;
    }

    boolean isAnti() {
        return kind == JoinOptions.Kind.ANTI;
    }

    boolean isPartitioned() {
        return choice.isPartitioned();
    }

    /** A row without a partner has no value that could pass a condition on the right side. */
    boolean keepsUnmatched() {
        shareOptions();
        return kind == JoinOptions.Kind.LEFT && right.conditions.isEmpty();
    }

    boolean hasLeftFields() {
        return !left.schema().fields().isEmpty() || right.schema().fields().isEmpty();
    }

    boolean hasFieldsOfBoth() {
        return !left.schema().fields().isEmpty() && !right.schema().fields().isEmpty();
    }

    long lightBytes() {
        return Math.min(LIGHT_BYTES, hooks.memoryBytes() / 2);
    }

    /** Returns whether reading the right side in every task would cost too much, however little of it is kept. */
    boolean isStoredLarge() {
        return right.input.storedBytes() > 2 * LIGHT_BYTES;
    }

    /** Gives the same answer in every task, once all rows have been surveyed. */
    boolean isRightHeavy() {
        return isStoredLarge() || right.input.survey().isHeavy();
    }

    JoinKeys keys() {
        return new JoinKeys(
                hooks,
                left.input.survey(),
                right.input.survey(),
                left.table.columns().size());
    }

    BatchEncoder leftEncoder() {
        return encoder(left, 0);
    }

    BatchEncoder rightEncoder() {
        return encoder(right, left.schema().fields().size());
    }

    RightRows rightRows() {
        return new RightRows();
    }

    /** Passes on each row of the right side that has a key. An anti join needs only the keys. */
    final class RightRows implements Mapper<Batch, PairEmitter<Text, Text>> {
        private final Text nothing = new Text();
        private @Nullable JoinKeys keys;
        private @Nullable BatchEncoder encoder;

        @Override
        public void map(Batch batch, PairEmitter<Text, Text> out) {
            if (keys == null) {
                keys = keys();
                encoder = isAnti() ? null : rightEncoder();
            }
            keys.start(batch);
            if (encoder != null) {
                encoder.start(batch);
            }
            for (int row = 0; row < batch.size(); row++) {
                Text key = keys.of(row);
                if (key != null) {
                    out.emit(key, encoder == null ? nothing : encoder.row(row));
                }
            }
        }
    }

    Shape shape() {
        if (shape == null) {
            List<Field> fields = new ArrayList<>(left.schema().fields());
            Set<String> taken = new HashSet<>();
            left.input.survey().names().forEach(name -> taken.add(ColumnNames.loosely(name)));
            for (Field field : right.schema().fields()) {
                String name = field.name();
                while (!taken.add(ColumnNames.loosely(name))) {
                    name += RIGHT_SUFFIX;
                }
                fields.add(new Field(name, field.type(), field.required() && kind == JoinOptions.Kind.INNER));
            }
            shape = choice.shape(fields, left.input.firstForm(), plan);
        }
        return shape;
    }

    void write(Mapper<Batch, TableWriter> step) {
        choice.write(plan, left.input.batches(), this::shape, step);
    }

    private BatchEncoder encoder(Side side, int firstField) {
        Schema schema = side.schema();
        return new BatchEncoder(
                schema,
                shape(),
                firstField,
                isPartitioned() ? side.partitions : null,
                side.table.columns().size(),
                side == left);
    }

    private Survey.Depth depth() {
        return OutputChoice.depthFor(choice.formatFor(left.input.firstForm(), hooks));
    }

    /** Gives each condition and partition to the left side, unless only the right one has its column. */
    private void shareOptions() {
        if (shared) {
            return;
        }
        shared = true;
        for (Condition condition : where) {
            Side side = sideOf(condition.column());
            if (side == right && kind == JoinOptions.Kind.LEFT && condition.takesNull()) {
                throw new UsageException("A left join cannot test that the right side's " + condition.column()
                        + " has no value. For the rows without a partner, use --kind anti.");
            }
            side.conditions.add(condition);
        }
        for (String column : choice.partitions()) {
            (isAnti() ? left : sideOf(column)).partitions.add(column);
        }
    }

    private Side sideOf(String column) {
        return left.input.has(column, left.table) || !right.input.has(column, right.table) ? left : right;
    }
}
