package dev.fanfold.jobs.groupby;

import dev.fanfold.api.Group;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Gathers each group's tallies and the extras that follow them, and passes on the group when the next one starts.
 *
 * @param <O> the emitter that finished groups go to
 */
final class GroupTotals<O> implements Mapper<Group<Text, long[]>, O> {
    /** Takes a finished group. Its key and totals are borrowed. */
    @FunctionalInterface
    interface Receiver<O> {
        void accept(Text group, Totals totals, O out);
    }

    private final GroupKeys keys;
    private final TallyLayout layout;
    private final Receiver<O> receiver;
    private final Totals totals;
    private final int sums;
    private final int numberTags;
    private final int firstRankedTag;
    private final int[] rankedSums;
    private final TextBuilder group = new TextBuilder();
    private boolean started;

    GroupTotals(Plan plan, Grouping query, GroupKeys keys, TallyLayout layout, Receiver<O> receiver) {
        this.keys = keys;
        this.layout = layout;
        this.receiver = receiver;
        totals = new Totals(query, layout, Hooks.of(plan));
        sums = query.sums();
        numberTags = sums + query.extremes().size();
        firstRankedTag = numberTags + query.distincts();
        rankedSums = new int[query.ranked().size()];
        Arrays.setAll(rankedSums, column -> query.numberOf(query.ranked().get(column)));
    }

    @Override
    public void map(Group<Text, long[]> tallies, O out) {
        Text key = tallies.key();
        int groupLength = keys.groupLength(key);
        if (groupLength < key.length()) {
            addExtra(GroupKeys.tag(key, groupLength), keys.value(key, groupLength), tallies.values());
            return;
        }
        finish(out);
        started = true;
        group.clear().append(key);
        totals.clear();
        for (long[] tally : tallies.values()) {
            totals.add(tally);
        }
    }

    @Override
    public void finish(O out) {
        if (started) {
            started = false;
            totals.end();
            receiver.accept(group.text(), totals, out);
        }
    }

    private void addExtra(int tag, Text value, Iterable<long[]> tallies) {
        if (tag >= firstRankedTag) {
            totals.addRanked(tag - firstRankedTag, rankedSums[tag - firstRankedTag], value, rows(tallies));
        } else if (tag >= numberTags) {
            totals.addDistinct(tag - numberTags);
        } else if (tag >= sums) {
            totals.addToExtreme(tag - sums, new BigDecimal(value.toString()));
        } else {
            long times = rows(tallies);
            totals.addToSum(tag, new BigDecimal(value.toString()).multiply(BigDecimal.valueOf(times)), times);
        }
    }

    private long rows(Iterable<long[]> tallies) {
        long times = 0;
        for (long[] tally : tallies) {
            times += layout.rows(tally);
        }
        return times;
    }
}
