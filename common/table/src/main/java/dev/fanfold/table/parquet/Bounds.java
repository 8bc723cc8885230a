package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;

/** The least and the greatest value of a chunk, in the order that the format gives its type. */
final class Bounds {
    /** Longer bounds are left out, since every reader of the file must load them. */
    private static final int MAX_BYTES = 256;

    private final Node leaf;
    private final Kind kind;
    private boolean any;
    private long low = Long.MAX_VALUE;
    private long high = Long.MIN_VALUE;
    private byte[] least = {};
    private byte[] greatest = {};

    Bounds(Node leaf) {
        this.leaf = leaf;
        kind = leaf.type().kind();
    }

    /** Takes plain values, and refuses a string among them that is not UTF-8. */
    void add(Buffer values, int total, Column scratch) {
        Plain plain = new Plain(leaf);
        plain.start(values, 0);
        scratch.reset(Type.STRING, LeafReader.BATCH);
        for (int left = total; left > 0; left -= LeafReader.BATCH) {
            int count = Math.min(left, LeafReader.BATCH);
            if (leaf.storesNumbers()) {
                plain.readNumbers(scratch.longs(), 0, count);
                addNumbers(scratch.longs(), count);
            } else {
                plain.readSlices(scratch.starts(), scratch.ends(), 0, count);
                addSlices(values.bytes, scratch.starts(), scratch.ends(), count);
            }
        }
    }

    void addNumber(long number) {
        addNumbers(new long[] {number}, 1);
    }

    private void addNumbers(long[] numbers, int count) {
        long min = low;
        long max = high;
        long always = flippedAlways();
        long ifNegative = flippedIfNegative();
        for (int i = 0; i < count; i++) {
            long rank = numbers[i] ^ always ^ ((numbers[i] >> 63) & ifNegative);
            if (rank < min) {
                min = rank;
            }
            if (rank > max) {
                max = rank;
            }
        }
        low = min;
        high = max;
        any = true;
    }

    /** These two give the bits to flip so that numbers order as signed longs. */
    private long flippedAlways() {
        return kind == Kind.UINT ? Long.MIN_VALUE : 0;
    }

    private long flippedIfNegative() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE ? Long.MAX_VALUE : 0;
    }

    private long numberOf(long rank) {
        return rank ^ flippedAlways() ^ ((rank >> 63) & flippedIfNegative());
    }

    /** Keeps the ranks of the bounds' first eight bytes, which decide for most values. */
    private void addSlices(byte[] bytes, int[] starts, int[] ends, int count) {
        long flipped = kind == Kind.DECIMAL ? 0 : Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            int from = starts[i];
            int to = Math.min(ends[i], from + MAX_BYTES + 1);
            long rank = Long.reverseBytes(Bytes.getLong(bytes, from, to - from)) ^ flipped;
            if (!any || rank < low || (rank == low && compare(bytes, from, to, least) < 0)) {
                least = Arrays.copyOfRange(bytes, from, to);
                low = rank;
            }
            if (!any || rank > high || (rank == high && compare(bytes, from, to, greatest) > 0)) {
                greatest = Arrays.copyOfRange(bytes, from, to);
                high = rank;
            }
            any = true;
        }
    }

    private static int compare(byte[] bytes, int from, int to, byte[] bound) {
        return Arrays.compareUnsigned(bytes, from, to, bound, 0, bound.length);
    }

    Statistics statistics(long nulls) {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (any && leaf.storesNumbers()) {
            setNumbers(numberOf(low), numberOf(high), statistics);
        } else if (any && hasOrder() && Math.max(least.length, greatest.length) <= MAX_BYTES) {
            set(least, greatest, statistics);
        }
        return statistics;
    }

    /** Of the annotated types that are stored as bytes, only an enum's bytes are in order. */
    private boolean hasOrder() {
        String annotation = leaf.type().annotation();
        return annotation.isEmpty() || annotation.equals(Annotations.ENUM);
    }

    private void setNumbers(long min, long max, Statistics statistics) {
        long first = min;
        long last = max;
        if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
            // Readers disagree about where NaN belongs, and the format wants both zeros inside the bounds.
            if (Double.isNaN(real(min)) || Double.isNaN(real(max))) {
                return;
            }
            first = real(min) == 0 ? 1L << (Byte.SIZE * leaf.width() - 1) : min;
            last = real(max) == 0 ? 0 : max;
        }
        set(bytesOf(first), bytesOf(last), statistics);
    }

    private double real(long bits) {
        return kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private byte[] bytesOf(long number) {
        byte[] bytes = new byte[Long.BYTES];
        Bytes.setLong(bytes, 0, number);
        return Arrays.copyOf(bytes, leaf.width());
    }

    private static void set(byte[] min, byte[] max, Statistics statistics) {
        statistics
                .setMin_value(min)
                .setMax_value(max)
                .setIs_min_value_exact(true)
                .setIs_max_value_exact(true);
    }
}
