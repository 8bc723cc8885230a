package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group's exact figures: a tally, and beside it as decimals whatever would not go into that. */
final class Totals {
    private final DecimalWriter writer = new DecimalWriter();
    private final TallyLayout layout;
    private final List<Measure> extremes;
    private final long[] tally;
    private final long[] distincts;
    private final Ranks ranks;
    private boolean hasTally;

    private final BigDecimal[] moreSums;
    private final long[] moreValues;
    private final @Nullable BigDecimal[] moreLeasts;
    private long moreRows;
    private boolean hasMore = true;

    Totals(Grouping query, TallyLayout layout, Hooks hooks) {
        this.layout = layout;
        extremes = query.extremes();
        tally = new long[layout.width()];
        distincts = new long[query.distincts()];
        ranks = new Ranks(query, hooks);
        moreSums = new BigDecimal[query.sums()];
        moreValues = new long[query.sums()];
        moreLeasts = new BigDecimal[extremes.size()];
    }

    void clear() {
        hasTally = false;
        Arrays.fill(distincts, 0);
        ranks.clear();
        if (hasMore) {
            hasMore = false;
            moreRows = 0;
            Arrays.fill(moreSums, BigDecimal.ZERO);
            Arrays.fill(moreValues, 0);
            Arrays.fill(moreLeasts, null);
        }
    }

    void add(long[] next) {
        if (hasTally && layout.tryCombine(tally, 0, next, 0)) {
            return;
        }
        if (hasTally) {
            setTallyAside();
        }
        System.arraycopy(next, 0, tally, 0, tally.length);
        hasTally = true;
    }

    void addToSum(int slot, BigDecimal sum, long values) {
        hasMore = true;
        moreSums[slot] = moreSums[slot].add(sum);
        moreValues[slot] += values;
    }

    void addToExtreme(int slot, BigDecimal value) {
        hasMore = true;
        BigDecimal signed = extremes.get(slot).kind() == Measure.Kind.MAX ? value.negate() : value;
        moreLeasts[slot] = lesser(moreLeasts[slot], signed);
    }

    void addDistinct(int slot) {
        distincts[slot]++;
    }

    /** Takes a column's lists of values in order, after all that its sum has. */
    void addRanked(int column, int sumSlot, Text value, long times) {
        if (!ranks.isAt(column)) {
            ranks.start(column, values(sumSlot));
        }
        ranks.add(value, times);
    }

    /** Must follow all that the group has. */
    void end() {
        ranks.endBucket();
    }

    /** Returns a figure, or null if no row had a value for it. */
    @Nullable
    BigDecimal value(Measure measure) {
        int slot = measure.slot();
        return switch (measure.kind()) {
            case COUNT -> BigDecimal.valueOf(rows());
            case DISTINCT -> BigDecimal.valueOf(distincts[slot]);
            case SUM -> values(slot) == 0 ? null : sum(slot);
            case MEAN -> values(slot) == 0 ? null : mean(slot);
            case PERCENTILE -> ranks.result(slot);
            case MIN -> least(slot);
            case MAX -> {
                BigDecimal negated = least(slot);
                yield negated == null ? null : negated.negate();
            }
        };
    }

    /** Appends a {@link #value} without an exponent or trailing zeros, and returns whether there is one. */
    boolean append(Measure measure, TextBuilder out) {
        if (appendFromLongs(measure, out)) {
            return true;
        }
        BigDecimal value = value(measure);
        if (value != null) {
            out.append(value.stripTrailingZeros().toPlainString());
        }
        return value != null;
    }

    /** Appends a figure if that takes no allocation. */
    private boolean appendFromLongs(Measure measure, TextBuilder out) {
        Measure.Kind kind = measure.kind();
        boolean counted = kind == Measure.Kind.COUNT || kind == Measure.Kind.DISTINCT;
        if ((hasMore && !counted) || kind == Measure.Kind.PERCENTILE) {
            return false;
        }
        long low;
        long high = 0;
        int scale = 0;
        if (counted) {
            low = kind == Measure.Kind.COUNT ? rows() : distincts[measure.slot()];
        } else if (kind == Measure.Kind.MIN || kind == Measure.Kind.MAX) {
            int at = layout.extremeAt(measure.slot());
            low = kind == Measure.Kind.MAX ? -tally[at] : tally[at];
            high = low >> 63;
            scale = Least.scale(tally, at);
        } else if (kind == Measure.Kind.SUM) {
            int at = layout.sumAt(measure.slot());
            low = tally[at];
            high = Sum.high(tally, at);
            scale = Sum.values(tally, at) == 0 ? -1 : Sum.scale(tally, at);
        } else {
            return appendMean(layout.sumAt(measure.slot()), out);
        }
        if (scale >= 0) {
            writer.append(high, low, scale, out);
        }
        return scale >= 0;
    }

    private boolean appendMean(int at, TextBuilder out) {
        long values = Sum.values(tally, at);
        boolean fits = values > 0 && values <= DecimalWriter.MAX_DIVISOR;
        fits &= Sum.fitsLong(tally, at) && tally[at] != Long.MIN_VALUE;
        if (fits) {
            writer.appendMean(tally[at], Sum.scale(tally, at), values, out);
        }
        return fits;
    }

    private void setTallyAside() {
        hasMore = true;
        moreRows = rows();
        for (int slot = 0; slot < moreSums.length; slot++) {
            moreSums[slot] = sum(slot);
            moreValues[slot] = values(slot);
        }
        for (int slot = 0; slot < moreLeasts.length; slot++) {
            moreLeasts[slot] = least(slot);
        }
    }

    private long rows() {
        return moreRows + layout.rows(tally);
    }

    private long values(int slot) {
        return moreValues[slot] + Sum.values(tally, layout.sumAt(slot));
    }

    private BigDecimal sum(int slot) {
        return moreSums[slot].add(Sum.toDecimal(tally, layout.sumAt(slot)));
    }

    private BigDecimal mean(int slot) {
        BigDecimal sum = sum(slot);
        int decimals = sum.scale() > 0 ? Math.max(0, sum.stripTrailingZeros().scale()) : 0;
        return sum.divide(
                BigDecimal.valueOf(values(slot)), decimals + DecimalWriter.MEAN_DECIMALS, RoundingMode.HALF_EVEN);
    }

    private @Nullable BigDecimal least(int slot) {
        int at = layout.extremeAt(slot);
        return Least.isBlank(tally, at) ? moreLeasts[slot] : lesser(moreLeasts[slot], Least.toDecimal(tally, at));
    }

    private static BigDecimal lesser(@Nullable BigDecimal one, BigDecimal other) {
        return one == null ? other : one.min(other);
    }
}
