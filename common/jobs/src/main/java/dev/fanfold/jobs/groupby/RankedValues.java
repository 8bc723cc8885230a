package dev.fanfold.jobs.groupby;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.jobs.rows.RowIndex;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.key.OrderedNumbers;
import dev.fanfold.table.value.Column;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gathers the values to rank, so that they cross the shuffle many to a key. The {@linkplain OrderedNumbers#headLength
 * head} of a value's bytes names its bucket, and an extra's value is one head followed by the tails of any number of
 * values. Buckets so arrive in order, and only the few that hold a wanted rank are ever sorted.
 */
final class RankedValues {
    /** Small enough for the values to stay in the processor's cache. */
    private static final int HELD_VALUES = 1 << 17;

    private static final int HELD_BUCKETS = 1 << 14;
    private static final int HELD_GROUP_BYTES = 1 << 20;
    private static final int STEP_ROWS = 1 << 10;
    private static final int LIST_VALUES = 1 << 10;

    private final GroupKeys keys;
    private final long[] once;
    private final OrderedNumbers ordered = new OrderedNumbers();
    private final RowIndex groupIndex = new RowIndex(true);
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** Each is a bucket's number plus one, or 0. */
    private final char[] slots = new char[4 * HELD_BUCKETS];

    /** For each bucket, its group's entry (32 bits), its tag (16 bits) and its head. */
    private final long[] buckets = new long[HELD_BUCKETS];

    private final int[] ends = new int[HELD_BUCKETS];
    private final char[] bucketOf = new char[HELD_VALUES];
    private final long[] tails = new long[HELD_VALUES];
    private final long[] tailsByBucket = new long[HELD_VALUES];
    private final byte[] list = new byte[(1 + LIST_VALUES) * Long.BYTES];
    private final TextBuilder number = new TextBuilder();
    private final Text group = new Text();
    private final Text value = new Text();
    private final Text nothing = new Text();
    private int bucketCount;
    private int count;

    RankedValues(GroupKeys keys, long[] once) {
        this.keys = keys;
        this.once = once;
    }

    void add(Column groups, int tag, Numbers numbers, PairEmitter<Text, long[]> out) {
        for (int from = 0; from < groups.size(); from += STEP_ROWS) {
            if (count > HELD_VALUES - STEP_ROWS
                    || bucketCount > HELD_BUCKETS - STEP_ROWS
                    || groupIndex.bytes() > HELD_GROUP_BYTES) {
                flush(out);
            }
            int to = Math.min(groups.size(), from + STEP_ROWS);
            for (int row = from; (row = hold(groups, tag, numbers, row, to)) < to; row++) {
                if (numbers.scales()[row] != Row.EMPTY) {
                    // A value without a tail is a bucket of its own, and need only be counted.
                    ordered.append(numbers, row, number.clear());
                    out.emit(keys.extra(groups.get(row, group), tag, number.text()), once);
                }
            }
        }
    }

    void flush(PairEmitter<Text, long[]> out) {
        sortByBucket();
        for (int bucket = 0, from = 0; bucket < bucketCount; bucket++) {
            long name = buckets[bucket];
            for (int to; from < ends[bucket]; from = to) {
                to = Math.min(ends[bucket], from + LIST_VALUES);
                value.set(list, 0, fillList((char) name, from, to));
                out.emit(
                        keys.extra(
                                groupIndex.key((int) (name >>> Integer.SIZE)), (char) (name >>> Character.SIZE), value),
                        once);
            }
        }
        Arrays.fill(slots, (char) 0);
        Arrays.fill(ends, 0);
        groupIndex.clear();
        bucketCount = 0;
        count = 0;
    }

    /** Holds values for as long as they have a short head and a tail, and returns the place of the first other. */
    private int hold(Column groups, int tag, Numbers numbers, int from, int to) {
        long[] digits = numbers.digits();
        int[] scales = numbers.scales();
        long name = 0;
        for (int row = from; row < to; row++) {
            long tail = OrderedNumbers.hasShortHead(scales[row]) ? OrderedNumbers.tailOf(digits[row]) : 0;
            if (tail == 0) {
                return row;
            }
            if (row == from
                    || groups.starts()[row] != groups.starts()[row - 1]
                    || groups.ends()[row] != groups.ends()[row - 1]) {
                name = (long) groupIndex.add(groups.get(row, group), nothing) << Integer.SIZE
                        | (long) tag << Character.SIZE;
            }
            int bucket = bucketNamed(name | OrderedNumbers.headOf(digits[row], scales[row]));
            ends[bucket]++;
            bucketOf[count] = (char) bucket;
            tails[count++] = tail;
        }
        return to;
    }

    private int bucketNamed(long name) {
        int slot = KeyHash.scale(KeyHash.of(name, seed), slots.length);
        while (slots[slot] != 0 && buckets[slots[slot] - 1] != name) {
            slot = (slot + 1) & (slots.length - 1);
        }
        if (slots[slot] == 0) {
            buckets[bucketCount++] = name;
            slots[slot] = (char) bucketCount;
        }
        return slots[slot] - 1;
    }

    /** Turns each bucket's size into its end. */
    private void sortByBucket() {
        for (int bucket = 0, start = 0; bucket < bucketCount; bucket++) {
            int size = ends[bucket];
            ends[bucket] = start;
            start += size;
        }
        for (int i = 0; i < count; i++) {
            tailsByBucket[ends[bucketOf[i]]++] = tails[i];
        }
    }

    /** Returns the list's length. */
    private int fillList(char head, int from, int to) {
        list[0] = (byte) (head >>> Byte.SIZE);
        list[1] = (byte) head;
        long inversion = list[0] < 0 ? 0 : -1;
        int length = Character.BYTES;
        for (int i = from; i < to; i++) {
            Bytes.setLong(list, length, tailsByBucket[i] ^ inversion);
            length += OrderedNumbers.lengthOf(tailsByBucket[i]);
        }
        return length;
    }
}
