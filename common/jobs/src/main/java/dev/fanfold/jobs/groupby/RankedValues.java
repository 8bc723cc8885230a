package dev.fanfold.jobs.groupby;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.jobs.rows.RowIndex;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.key.OrderedNumbers;

/**
 * Gathers the values to rank, so that they cross the shuffle many to a key. The {@linkplain OrderedNumbers#headLength head}
 * of a value's bytes names its bucket, and an extra's value is one head followed by the tails of any number of values.
 * Buckets so arrive in order, and only the few that hold a wanted rank are ever sorted.
 */
final class RankedValues {
    /** Small enough for the buckets to stay in the processor's cache. */
    private static final int HELD_BYTES = 2 << 20;

    private static final int MAX_KEY_BYTES = 4 << 10;

    private final GroupKeys keys;
    private final long[] once;
    private final OrderedNumbers ordered = new OrderedNumbers();
    private final RowIndex buckets = new RowIndex(false);
    private final TextBuilder number = new TextBuilder();
    private final TextBuilder list = new TextBuilder();
    private final Text head = new Text();
    private final Text tail = new Text();

    RankedValues(GroupKeys keys, long[] once) {
        this.keys = keys;
        this.once = once;
    }

    void add(Text group, int tag, Numbers numbers, int row, PairEmitter<Text, long[]> out) {
        ordered.append(numbers, row, number.clear());
        Text value = number.text();
        int headLength = OrderedNumbers.headLength(value);
        if (value.length() == headLength) {
            // A value without a tail is a bucket of its own, and need only be counted.
            out.emit(keys.extra(group, tag, value), once);
            return;
        }
        buckets.add(
                keys.extra(group, tag, head.set(value, 0, headLength)), tail.set(value, headLength, value.length()));
        if (buckets.bytes() > HELD_BYTES) {
            flush(out);
        }
    }

    void flush(PairEmitter<Text, long[]> out) {
        buckets.forEachKey(first -> {
            int keyLength = list.clear().append(buckets.key(first)).length();
            for (int entry = first; entry != RowIndex.NONE; ) {
                list.append(buckets.row(entry));
                entry = buckets.after(entry);
                if (entry == RowIndex.NONE || list.length() - keyLength > MAX_KEY_BYTES) {
                    out.emit(list.text(), once);
                    list.truncate(keyLength);
                }
            }
        });
        buckets.clear();
    }
}
