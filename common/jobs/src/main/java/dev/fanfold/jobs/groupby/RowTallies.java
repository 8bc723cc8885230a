package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import java.util.List;

/**
 * Turns a row into its group's tally, and into an {@linkplain GroupKeys extra} for each distinct value and each number
 * too large for a tally. Extras are tagged by counting through the sums, the extremes and the distinct columns.
 */
final class RowTallies implements Mapper<Row, PairEmitter<Text, long[]>> {
    private final GroupKeys keys;
    private final TallyLayout layout;
    private final long[] tally;
    private final long[] once;
    private final int sums;
    private final int[] extremeNumbers;
    private final int[] extremeSigns;
    private final int firstDistinct;
    private final int distincts;
    private final boolean hasOthers;

    RowTallies(Query query, GroupKeys keys, TallyLayout layout) {
        this.keys = keys;
        this.layout = layout;
        tally = layout.blankRow();
        once = layout.blankRow();
        sums = query.sums();
        firstDistinct = query.by().size();
        distincts = query.distincts();
        List<Measure> extremes = query.extremes();
        hasOthers = sums > 1 || extremes.size() + distincts > 0;
        extremeNumbers = new int[extremes.size()];
        extremeSigns = new int[extremes.size()];
        for (Measure extreme : extremes) {
            extremeNumbers[extreme.slot()] = query.table().numbers().indexOf(extreme.column());
            extremeSigns[extreme.slot()] = extreme.kind() == Measure.Kind.MAX ? -1 : 1;
        }
    }

    @Override
    public void map(Row row, PairEmitter<Text, long[]> out) {
        Text group = keys.group(row);
        if (sums > 0) {
            mapSum(row, 0, group, out);
        }
        if (hasOthers) {
            mapOthers(row, group, out);
        }
        out.emit(group, tally);
    }

    private void mapSum(Row row, int slot, Text group, PairEmitter<Text, long[]> out) {
        int scale = row.scale(slot);
        if (scale >= 0) {
            Sum.set(tally, layout.sumAt(slot), row.digits(slot), scale);
        } else {
            Sum.setBlank(tally, layout.sumAt(slot));
            emitIfLarge(row, slot, group, slot, out);
        }
    }

    /** Is kept apart so that a count and one sum, the usual query, set up no loop for each row. */
    private void mapOthers(Row row, Text group, PairEmitter<Text, long[]> out) {
        for (int slot = 1; slot < sums; slot++) {
            mapSum(row, slot, group, out);
        }
        for (int slot = 0; slot < extremeNumbers.length; slot++) {
            int number = extremeNumbers[slot];
            int scale = row.scale(number);
            if (scale >= 0) {
                Least.set(tally, layout.extremeAt(slot), extremeSigns[slot] * row.digits(number), scale);
            } else {
                Least.setBlank(tally, layout.extremeAt(slot));
                emitIfLarge(row, number, group, sums + slot, out);
            }
        }
        for (int slot = 0; slot < distincts; slot++) {
            Text value = row.get(firstDistinct + slot);
            if (!value.isEmpty()) {
                out.emit(keys.extra(group, sums + extremeNumbers.length + slot, value), once);
            }
        }
    }

    private void emitIfLarge(Row row, int number, Text group, int tag, PairEmitter<Text, long[]> out) {
        if (row.scale(number) == Row.LARGE) {
            out.emit(keys.extra(group, tag, Text.of(String.valueOf(row.number(number)))), once);
        }
    }
}
