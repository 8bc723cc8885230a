package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Column;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Adds each row to its group's tally, one figure at a time. It also emits an {@linkplain GroupKeys extra} for each distinct
 * value, each value to rank and each number too large for a tally. Extras are tagged by counting through the sums, the
 * extremes, the distinct columns and the ranked ones.
 */
final class RowTallies implements Mapper<Batch, PairEmitter<Text, long[]>>, TallyColumns.Fold {
    private final Grouping query;
    private final GroupKeys keys;
    private final TallyLayout layout;
    private final long[] once;
    private final Column[] keyColumns;

    /** The numbers of each sum, and then of each extreme. */
    private final Numbers[] figures;

    /** For each of those, the rows whose numbers are too large for a tally, or that the sum had no room for. */
    private final BitSet[] leftOver;

    private final long[] lone;
    private final Text value = new Text();
    private final Text group = new Text();
    private Column groups = new Column();
    private @Nullable RankedValues ranked;

    RowTallies(Grouping query, GroupKeys keys, TallyLayout layout) {
        this.query = query;
        this.keys = keys;
        this.layout = layout;
        once = layout.blankRow();
        lone = new long[layout.width()];
        keyColumns = new Column[query.by().size()];
        figures = new Numbers[query.sums() + query.extremes().size()];
        leftOver = new BitSet[figures.length];
        Arrays.setAll(leftOver, figure -> new BitSet());
    }

    @Override
    public void map(Batch batch, PairEmitter<Text, long[]> out) {
        for (int i = 0; i < keyColumns.length; i++) {
            keyColumns[i] = batch.text(batch.column(i));
        }
        groups = keys.groups(keyColumns, batch.size());
        for (int figure = 0; figure < figures.length; figure++) {
            figures[figure] = batch.number(
                    figure < query.sums()
                            ? figure
                            : query.numberOf(
                                    query.extremes().get(figure - query.sums()).column()));
        }
        TallyColumns.of(out).foldAll(groups.bytes(), groups.starts(), groups.ends(), batch.size(), this);
        int tag = 0;
        for (; tag < figures.length; tag++) {
            emitLeftOver(tag, out);
        }
        for (int slot = 0; slot < query.distincts(); slot++) {
            emitDistinct(batch.text(batch.column(keyColumns.length + slot)), tag++, out);
        }
        for (String column : query.ranked()) {
            ranked = ranked != null ? ranked : new RankedValues(keys, once);
            ranked.add(groups, tag++, batch.number(query.numberOf(column)), out);
        }
    }

    @Override
    public void into(long[] tallies, int[] places, int from, int count) {
        int sums = query.sums();
        if (sums == 0) {
            countRows(tallies, places, count);
        }
        for (int figure = 0; figure < sums; figure++) {
            foldSums(figure, tallies, places, from, count);
        }
        for (int figure = sums; figure < figures.length; figure++) {
            foldExtremes(figure, query.extremes().get(figure - sums), tallies, places, from, count);
        }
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

    private static void countRows(long[] tallies, int[] places, int count) {
        for (int i = 0; i < count; i++) {
            tallies[places[i]]++;
        }
    }

    private void foldSums(int figure, long[] tallies, int[] places, int from, int count) {
        long[] digits = figures[figure].digits();
        int[] scales = figures[figure].scales();
        int at = layout.sumAt(figure);
        for (int i = 0; i < count; i++) {
            if (!Sum.tryAddAlike(tallies, places[i] + at, digits[from + i], scales[from + i])) {
                addWithCare(figure, tallies, places[i] + at, from + i);
            }
        }
    }

    private void addWithCare(int figure, long[] tallies, int at, int row) {
        int scale = figures[figure].scales()[row];
        if (scale == Row.LARGE || !Sum.tryAdd(tallies, at, figures[figure].digits()[row], scale)) {
            leftOver[figure].set(row);
        }
    }

    private void foldExtremes(int figure, Measure extreme, long[] tallies, int[] places, int from, int count) {
        long[] digits = figures[figure].digits();
        int[] scales = figures[figure].scales();
        int at = layout.extremeAt(extreme.slot());
        int sign = extreme.kind() == Measure.Kind.MAX ? -1 : 1;
        for (int i = 0; i < count; i++) {
            if (!Least.plainlyStands(tallies, places[i] + at, sign * digits[from + i], scales[from + i])) {
                keepWithCare(figure, tallies, places[i] + at, sign * digits[from + i], from + i);
            }
        }
    }

    private void keepWithCare(int figure, long[] tallies, int at, long digits, int row) {
        int scale = figures[figure].scales()[row];
        if (scale >= 0) {
            Least.keepLesser(tallies, at, digits, scale);
        } else if (scale == Row.LARGE) {
            leftOver[figure].set(row);
        }
    }

    private void emitLeftOver(int figure, PairEmitter<Text, long[]> out) {
        Numbers numbers = figures[figure];
        for (int row = -1; (row = leftOver[figure].nextSetBit(row + 1)) >= 0; ) {
            if (figure < query.sums()) {
                Arrays.fill(lone, 0);
                Sum.set(lone, layout.sumAt(figure), numbers.digits()[row], numbers.scales()[row]);
                out.emit(groups.get(row, group), lone);
            }
            if (numbers.scales()[row] == Row.LARGE) {
                out.emit(keys.extra(groups.get(row, group), figure, Text.of(String.valueOf(numbers.get(row)))), once);
            }
        }
        leftOver[figure].clear();
    }

    private void emitDistinct(Column texts, int tag, PairEmitter<Text, long[]> out) {
        for (int row = 0; row < texts.size(); row++) {
            if (!texts.get(row, value).isEmpty()) {
                out.emit(keys.extra(groups.get(row, group), tag, value), once);
            }
        }
    }
}
