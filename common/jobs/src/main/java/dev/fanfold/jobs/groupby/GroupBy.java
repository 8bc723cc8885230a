package dev.fanfold.jobs.groupby;

import dev.fanfold.table.write.Formulas;
import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Group;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.math.BigDecimal;

/**
 * Groups the rows of CSV, TSV or JSON Lines by some columns. Each row becomes a small tally that is combined in place,
 * and whatever does not fit in one travels in a key behind its group's, so memory never depends on the groups.
 */
public final class GroupBy implements Job {
    /** Orders groups for {@code --top}: the largest value first, those without one last, and equals by their keys. */
    record Rank(boolean empty, BigDecimal negated, Text group) {}

    @Override
    public void define(Plan plan) {
        Query query = new Query(plan);
        GroupKeys keys = new GroupKeys(query.by().size());
        TallyLayout layout = new TallyLayout(query);
        ResultLines lines = new ResultLines(query, plan.counter(Formulas.GUARDED_KEYS));
        if (query.output() != Query.Output.JSONL) {
            plan.settings().header(lines.header());
        }
        Flow<Group<Text, long[]>> tallies = plan.rows(query.table())
                .mapToTally(Codec.TEXT, layout.width(), new RowTallies(query, keys, layout))
                .combine(layout)
                .sorted(keys::groupLength)
                .groups();
        if (query.top() == 0) {
            tallies.map(Codec.TEXT, new GroupTotals<Emitter<Text>>(query, keys, layout, (group, totals, out) -> {
                        out.emit(lines.line(group, totals));
                    }))
                    .write();
        } else {
            writeTop(tallies, query, keys, layout, lines);
        }
    }

    private static void writeTop(
            Flow<Group<Text, long[]>> tallies, Query query, GroupKeys keys, TallyLayout layout, ResultLines lines) {
        TextBuilder values = new TextBuilder();
        Cutoff cutoff = new Cutoff(query.top());
        tallies.map(Codec.of(Rank.class), Codec.TEXT, new GroupTotals<>(query, keys, layout, (group, totals, out) -> {
                    BigDecimal value = totals.value(query.measures().get(0));
                    if (!cutoff.admits(value)) {
                        return;
                    }
                    BigDecimal negated =
                            value == null ? BigDecimal.ZERO : value.negate().stripTrailingZeros();
                    lines.appendValues(totals, values.clear());
                    out.emit(new Rank(value == null, negated, group), values.text());
                }))
                .first(query.top())
                .entries()
                .map(
                        Codec.TEXT,
                        (ranked, out) -> out.emit(lines.line(ranked.key().group(), ranked.value())))
                .write();
    }
}
