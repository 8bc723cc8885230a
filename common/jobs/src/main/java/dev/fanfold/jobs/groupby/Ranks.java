package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.key.OrderedNumbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds one group's percentiles as its values stream past. Each lies on the line between its two nearest values. */
final class Ranks {
    private final List<Percentile> percentiles;
    private final Bucket bucket;
    private final int[] columnOf;
    private final BigDecimal[] positions;
    private final long[] lowRanks;
    private final @Nullable BigDecimal[] lows;
    private final @Nullable BigDecimal[] results;
    private int column = -1;
    private long seen;
    private long nextRank;

    Ranks(Grouping query, Hooks hooks) {
        bucket = new Bucket(hooks);
        percentiles = query.percentiles();
        columnOf = new int[percentiles.size()];
        Arrays.setAll(
                columnOf, slot -> query.ranked().indexOf(percentiles.get(slot).column()));
        positions = new BigDecimal[columnOf.length];
        lowRanks = new long[columnOf.length];
        lows = new BigDecimal[columnOf.length];
        results = new BigDecimal[columnOf.length];
    }

    void clear() {
        if (column >= 0) {
            column = -1;
            Arrays.fill(lows, null);
            Arrays.fill(results, null);
        }
    }

    boolean isAt(int rankedColumn) {
        return column == rankedColumn;
    }

    /** Starts on a column of which the group has so many values. */
    void start(int rankedColumn, long values) {
        endBucket();
        column = rankedColumn;
        seen = 0;
        nextRank = 0;
        for (int slot = 0; slot < columnOf.length; slot++) {
            positions[slot] = percentiles.get(slot).percent().movePointLeft(2).multiply(BigDecimal.valueOf(values - 1));
            lowRanks[slot] = positions[slot].longValue();
        }
    }

    /** Takes the next {@linkplain RankedValues list of values}, which has come so many times. */
    void add(Text list, long times) {
        if (!bucket.takes(list)) {
            endBucket();
        }
        if (nextRank != Long.MAX_VALUE) {
            bucket.add(list, times);
        }
    }

    /** Must follow the group's last value. */
    void endBucket() {
        if (bucket.size() > 0 && seen + bucket.size() > nextRank) {
            bucket.sortInto(this::addValue);
        } else {
            seen += bucket.size();
        }
        bucket.clear();
    }

    private void addValue(Text value, long times) {
        seen += times;
        if (seen <= nextRank) {
            return;
        }
        nextRank = Long.MAX_VALUE;
        for (int slot = 0; slot < columnOf.length; slot++) {
            if (columnOf[slot] == column && results[slot] == null) {
                advance(slot, value);
            }
        }
    }

    @Nullable
    BigDecimal result(int slot) {
        return results[slot];
    }

    private void advance(int slot, Text value) {
        long rank = lowRanks[slot];
        if (seen <= rank) {
            nextRank = Math.min(nextRank, rank);
            return;
        }
        BigDecimal number = OrderedNumbers.read(value);
        BigDecimal low = Objects.requireNonNullElse(lows[slot], number);
        BigDecimal share = positions[slot].subtract(BigDecimal.valueOf(rank));
        lows[slot] = low;
        if (share.signum() == 0 || seen > rank + 1) {
            results[slot] = low.add(number.subtract(low).multiply(share));
        } else {
            nextRank = Math.min(nextRank, rank + 1);
        }
    }
}
