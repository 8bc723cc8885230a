package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Column;
import org.jspecify.annotations.Nullable;

/**
 * Turns each row into its group's tally, and into an {@linkplain GroupKeys extra} for each distinct value, each value to
 * rank and each number too large for a tally. Extras are tagged by counting through the sums, the extremes, the distinct
 * columns and the ranked ones.
 */
final class RowTallies implements Mapper<Batch, PairEmitter<Text, long[]>> {
    private final Grouping query;
    private final GroupKeys keys;
    private final TallyLayout layout;
    private final long[] once;
    private final Column[] keyColumns;

    private final Text value = new Text();
    private final Text group = new Text();
    private Column groups = new Column();
    private long[] tallies = {};
    private @Nullable RankedValues ranked;

    RowTallies(Grouping query, GroupKeys keys, TallyLayout layout) {
        this.query = query;
        this.keys = keys;
        this.layout = layout;
        once = layout.blankRow();

        keyColumns = new Column[query.by().size()];
    }

    @Override
    public void map(Batch batch, PairEmitter<Text, long[]> out) {
        int rows = batch.size();
        int width = once.length;
        for (int i = 0; i < keyColumns.length; i++) {
            keyColumns[i] = batch.text(batch.column(i));
        }
        groups = keys.groups(keyColumns, rows);
        if (tallies.length < rows * width) {
            tallies = new long[2 * rows * width];
            for (int at = 0; at < tallies.length; at += width) {
                System.arraycopy(once, 0, tallies, at, width);
            }
        }
        int tag = 0;
        for (; tag < query.sums(); tag++) {
            fillSums(batch.number(tag), rows, tag, out);
        }
        for (Measure extreme : query.extremes()) {
            fillExtremes(batch.number(query.numberOf(extreme.column())), rows, extreme, tag++, out);
        }
        for (int slot = 0; slot < query.distincts(); slot++) {
            emitDistinct(batch.text(batch.column(keyColumns.length + slot)), tag++, out);
        }
        for (String column : query.ranked()) {
            ranked = ranked != null ? ranked : new RankedValues(keys, once);
            ranked.add(groups, tag++, batch.number(query.numberOf(column)), out);
        }
        TallyColumns.of(out).emitAll(groups.bytes(), groups.starts(), groups.ends(), tallies, rows);
    }

    /** A count of all rows is zero, and not missing, if conditions leave none. */
    @Override
    public void finish(PairEmitter<Text, long[]> out) {
        if (ranked != null) {
            ranked.flush(out);
        }
        if (keyColumns.length == 0 && !query.query().where().isEmpty()) {
            out.emit(new Text(), new long[once.length]);
        }
    }

    private void fillSums(Numbers numbers, int rows, int slot, PairEmitter<Text, long[]> out) {
        long[] digits = numbers.digits();
        int[] scales = numbers.scales();
        for (int row = 0, at = layout.sumAt(slot); row < rows; row++, at += once.length) {
            if (scales[row] >= 0) {
                Sum.set(tallies, at, digits[row], scales[row]);
            } else {
                Sum.setBlank(tallies, at);
                emitIfLarge(numbers, row, slot, out);
            }
        }
    }

    private void fillExtremes(Numbers numbers, int rows, Measure extreme, int tag, PairEmitter<Text, long[]> out) {
        long[] digits = numbers.digits();
        int[] scales = numbers.scales();
        int sign = extreme.kind() == Measure.Kind.MAX ? -1 : 1;
        for (int row = 0, at = layout.extremeAt(extreme.slot()); row < rows; row++, at += once.length) {
            if (scales[row] >= 0) {
                Least.set(tallies, at, sign * digits[row], scales[row]);
            } else {
                Least.setBlank(tallies, at);
                emitIfLarge(numbers, row, tag, out);
            }
        }
    }

    private void emitDistinct(Column texts, int tag, PairEmitter<Text, long[]> out) {
        for (int row = 0; row < texts.size(); row++) {
            if (!texts.get(row, value).isEmpty()) {
                out.emit(keys.extra(groups.get(row, group), tag, value), once);
            }
        }
    }

    private void emitIfLarge(Numbers numbers, int row, int tag, PairEmitter<Text, long[]> out) {
        if (numbers.scales()[row] == Row.LARGE) {
            out.emit(keys.extra(groups.get(row, group), tag, Text.of(String.valueOf(numbers.get(row)))), once);
        }
    }
}
