package dev.fanfold.jobs.groupby;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.key.OrderedNumbers;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The {@linkplain RankedValues values} of one group that share a head, in bounded memory. */
final class Bucket {
    private static final int HELD_BYTES = 256 << 10;

    private final Hooks hooks;
    private final TextBuilder head = new TextBuilder();

    /** For each list, how often it came, its length and its tails. */
    private final TextBuilder lists = new TextBuilder();

    private final TextBuilder value = new TextBuilder();
    private final TextBuilder encodedTimes = new TextBuilder();
    private final Text part = new Text();
    private Hooks.@Nullable Grouper spilled;
    private long size;

    Bucket(Hooks hooks) {
        this.hooks = hooks;
    }

    /** Returns how many values it holds. */
    long size() {
        return size;
    }

    boolean takes(Text list) {
        return size == 0 || list.startsWith(head.text());
    }

    void add(Text list, long times) {
        int headLength = OrderedNumbers.headLength(list);
        head.clear().append(list.array(), list.offset(), headLength);
        part.set(list, headLength, list.length());
        size += times * Math.max(1, OrderedNumbers.countTails(head.text(), part));
        OrderedLongs.append(part.length(), OrderedLongs.append(times, lists)).append(part);
        if (lists.length() > HELD_BYTES) {
            spill();
        }
    }

    /** Passes on the values in order, each with how often it came. */
    void sortInto(ObjLongConsumer<Text> out) {
        if (spilled != null) {
            spill().drain((number, times) -> out.accept(number, OrderedLongs.read(times, 0)));
            return;
        }
        TreeMap<Text, Long> counts = new TreeMap<>();
        unpack((number, times) -> counts.merge(number.copy(), times, Long::sum));
        counts.forEach(out::accept);
    }

    void clear() {
        size = 0;
        lists.clear();
        if (spilled != null) {
            spilled.close();
            spilled = null;
        }
    }

    private Hooks.Grouper spill() {
        Hooks.Grouper sorter = spilled != null ? spilled : hooks.newGrouper();
        spilled = sorter;
        unpack((number, times) -> sorter.put(
                number, OrderedLongs.append(times, encodedTimes.clear()).text()));
        lists.clear();
        return sorter;
    }

    private void unpack(ObjLongConsumer<Text> out) {
        Text all = lists.text();
        for (int at = 0; at < all.length(); ) {
            long times = OrderedLongs.read(all, at);
            at += OrderedLongs.sizeAt(all, at);
            int end = at + OrderedLongs.sizeAt(all, at) + (int) OrderedLongs.read(all, at);
            at += OrderedLongs.sizeAt(all, at);
            do {
                int next = at == end ? end : OrderedNumbers.endOfTail(head.text(), all, at);
                out.accept(
                        value.clear()
                                .append(head.text())
                                .append(part.set(all, at, next))
                                .text(),
                        times);
                at = next;
            } while (at < end);
        }
    }
}
