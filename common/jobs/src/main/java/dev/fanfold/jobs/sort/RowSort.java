package dev.fanfold.jobs.sort;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pair;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.key.KeyColumn;
import dev.fanfold.table.plan.BatchEncoder;
import dev.fanfold.table.plan.WholeRows;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.util.ArrayList;
import java.util.List;

/** Sorts a table's rows by columns. A row crosses the shuffle as it will be written, so the reducers only copy it. */
final class RowSort implements Mapper<Batch, PairEmitter<Text, Text>> {
    private static final int VALUE_CLASSES = KeyColumn.NUMBERS | KeyColumn.TIMES | KeyColumn.TEXTS;

    private final Plan plan;
    private final List<SortColumn> by;
    private final WholeRows rows;
    private final TextBuilder key = new TextBuilder();
    private final Text nothing = new Text();
    private KeyColumn[] keys = {};
    private boolean noted;

    private RowSort(Plan plan, Arguments arguments) {
        this.plan = plan;
        by = arguments.all(SortOptions.BY);
        List<String> names = new ArrayList<>();
        by.forEach(column -> names.add(column.name()));
        rows = new WholeRows(plan, RowOptions.query(arguments, names), RowOptions.output(arguments), true);
    }

    static void define(Plan plan, Arguments arguments) {
        RowSort sort = new RowSort(plan, arguments);
        Flow<Pair<Text, Text>> sorted = sort.rows
                .input()
                .batches()
                .map(Codec.TEXT, Codec.TEXT, sort)
                .sorted()
                .entries();
        sort.rows.write(sorted, (pair, writer) -> writer.write(pair.value()));
    }

    @Override
    public void map(Batch batch, PairEmitter<Text, Text> out) {
        if (keys.length == 0) {
            keys = chooseOrders(rows.input().survey());
        }
        for (int i = 0; i < keys.length; i++) {
            keys[i].start(batch, batch.column(i));
        }
        batch.dropRejected();
        if (!noted && batch.size() > 0 && plan.task().index() == 0) {
            noteStringsOfNumbers(batch);
        }
        // The planner wants only keys, and so need not read the other columns.
        BatchEncoder encoder = plan.task().stage() == 0 ? null : rows.encoder();
        if (encoder != null) {
            encoder.start(batch);
        }
        for (int row = 0; row < batch.size(); row++) {
            out.emit(keyOf(row), encoder == null ? nothing : encoder.row(row));
        }
    }

    private Text keyOf(int row) {
        key.clear();
        for (int i = 0; i < keys.length; i++) {
            int start = key.length();
            KeyColumn.Outcome outcome = keys[i].append(row, key);
            if (outcome == KeyColumn.Outcome.MISFIT) {
                throw Hooks.of(plan)
                        .wrongGuess("The column " + Messages.quote(by.get(i).name())
                                + " has other values than its first rows.");
            }
            if (outcome == KeyColumn.Outcome.NULL) {
                // No value starts so, in either direction.
                key.appendByte(0xFF).appendByte(0xFF);
            } else if (by.get(i).descending()) {
                key.invert(start);
            }
        }
        return key.text();
    }

    private void noteStringsOfNumbers(Batch batch) {
        noted = true;
        for (int i = 0; i < keys.length; i++) {
            FileColumn column = batch.column(i);
            if (column.field().type().kind() == Type.Kind.STRING
                    && batch.values(column).hasValues()
                    && !batch.numbers(column).hasInvalid()) {
                note(i, "has its numbers typed as strings");
            }
        }
    }

    private void note(int column, String why) {
        plan.counter("Note: sorted as text, since "
                        + Messages.quote(by.get(column).name()) + " " + why)
                .increment();
    }

    private KeyColumn[] chooseOrders(Survey survey) {
        KeyColumn[] chosen = new KeyColumn[by.size()];
        for (int i = 0; i < chosen.length; i++) {
            int classes = survey.keyClasses(i);
            KeyColumn.Order order = KeyColumn.Order.TEXT;
            if ((classes & VALUE_CLASSES & ~KeyColumn.NUMBERS) == 0) {
                order = KeyColumn.Order.NUMBER;
            } else if ((classes & (VALUE_CLASSES | KeyColumn.NULL_WORDS)) == KeyColumn.TIMES) {
                order = KeyColumn.Order.TIME;
            } else if ((classes & KeyColumn.NUMBERS) != 0 && plan.task().index() == 0) {
                note(i, "has both numbers and other values (see --null)");
            }
            chosen[i] = new KeyColumn(order, false);
        }
        return chosen;
    }
}
