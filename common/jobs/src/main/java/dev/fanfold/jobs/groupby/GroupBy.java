package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Group;
import dev.fanfold.api.Job;
import dev.fanfold.api.Pair;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.describe.Arguments;
import java.math.BigDecimal;

/**
 * Groups a table's rows by some columns. Each row becomes a small tally that is combined in place, and whatever does not
 * fit in one travels in a key behind its group's, so memory never depends on the groups.
 */
public final class GroupBy implements Job {
    /** Orders groups for {@code --top}: the largest value first, those without one last, and equals by their keys. */
    record Rank(boolean empty, BigDecimal negated, Text group) {}

    @Override
    public void define(Plan plan) {
        Grouping query = new Grouping(Arguments.of(plan));
        GroupKeys keys = new GroupKeys(query.by().size());
        TallyLayout layout = new TallyLayout(query);
        ResultTable result = new ResultTable(plan, query);

        Flow<Group<Text, long[]>> tallies = result.input()
                .mapToTally(Codec.TEXT, layout.width(), new RowTallies(query, keys, layout))
                .combine(layout)
                .sorted(keys::groupLength)
                .groups();
        if (query.top() == 0) {
            result.write(tallies, new GroupTotals<>(plan, query, keys, layout, result::add));
        } else {
            writeTop(plan, tallies, query, keys, layout, result);
        }
    }

    private static void writeTop(
            Plan plan,
            Flow<Group<Text, long[]>> tallies,
            Grouping query,
            GroupKeys keys,
            TallyLayout layout,
            ResultTable result) {
        TextBuilder values = new TextBuilder();
        Cutoff cutoff = new Cutoff(query.top());
        Flow<Pair<Rank, Text>> best = tallies.map(
                        Codec.of(Rank.class),
                        Codec.TEXT,
                        new GroupTotals<>(plan, query, keys, layout, (group, totals, out) -> {
                            BigDecimal value = totals.value(query.measures().get(0));
                            if (!cutoff.admits(value)) {
                                return;
                            }
                            BigDecimal negated = value == null
                                    ? BigDecimal.ZERO
                                    : value.negate().stripTrailingZeros();
                            result.pack(totals, values.clear());
                            out.emit(new Rank(value == null, negated, group), values.text());
                        }))
                .first(query.top())
                .entries();
        result.write(best, (ranked, writer) -> result.addPacked(ranked.key().group(), ranked.value(), writer));
    }
}
