package dev.fanfold.jobs.stream;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Hadoop's {@code ValueHistogram}: statistics of how often each item occurs among a key's values. */
final class Histogram {
    private Histogram() {}

    /**
     * Rewrites a value, which is an item and perhaps a tab and its count, as the item, LF and the count. No item holds
     * an LF, so the entries of one item sort next to each other.
     */
    static Text entry(Text value, TextBuilder out) {
        int end = value.offset() + value.length();
        int tab = Bytes.lastIndexOf(value.array(), value.offset(), end, (byte) '\t');
        if (tab < 0) {
            return out.append(value).append('\n').append('1').text();
        }
        return out.append(value.array(), value.offset(), tab - value.offset())
                .append('\n')
                .append(value.array(), tab + 1, end - tab - 1)
                .text();
    }

    /** Returns the number of items, then the least, median, greatest and mean count and the counts' deviation. */
    static String report(Iterable<Text> sortedEntries) {
        NavigableMap<Long, Long> itemsByCount = tally(sortedEntries);
        long items = 0;
        long total = 0;
        for (Map.Entry<Long, Long> entry : itemsByCount.entrySet()) {
            items += entry.getValue();
            total = Math.addExact(total, Math.multiplyExact(entry.getKey(), entry.getValue()));
        }
        double mean = (double) total / items;
        double squares = 0;
        long median = 0;
        long seen = 0;
        for (Map.Entry<Long, Long> entry : itemsByCount.entrySet()) {
            long count = entry.getKey();
            median = seen <= items / 2 ? count : median;
            seen += entry.getValue();
            // One item at a time, which rounds as Hadoop does.
            for (long item = entry.getValue(); item > 0; item--) {
                squares += (count - mean) * (count - mean);
            }
        }
        return items + "\t" + itemsByCount.firstKey() + "\t" + median + "\t" + itemsByCount.lastKey() + "\t" + mean
                + "\t" + Math.sqrt(squares / items);
    }

    private static NavigableMap<Long, Long> tally(Iterable<Text> sortedEntries) {
        NavigableMap<Long, Long> itemsByCount = new TreeMap<>();
        TextBuilder item = new TextBuilder();
        Text part = new Text();
        long count = 0;
        for (Text entry : sortedEntries) {
            int countStart = entry.indexOf((byte) '\n', 0) + 1;
            if (!part.set(entry, 0, countStart).equals(item.text())) {
                if (item.length() > 0) {
                    itemsByCount.merge(count, 1L, Long::sum);
                }
                item.clear().append(part);
                count = 0;
            }
            count = Math.addExact(
                    count,
                    Long.parseLong(part.set(entry, countStart, entry.length()).toString()));
        }
        itemsByCount.merge(count, 1L, Long::sum);
        return itemsByCount;
    }
}
