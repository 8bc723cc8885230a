package dev.fanfold.table.value;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a batch of rows. It is filled again and again, and lends its arrays so that loops over
 * them stay plain. A {@linkplain Type#isFixed fixed} type has its values in {@link #longs}. Any other has value
 * {@code i} in {@link #bytes}, from {@code starts[i]} up to {@code ends[i]}, and a null there is empty.
 */
public final class Column {
    /** The kind of a field that a JSON row lacks. It counts as null. */
    public static final byte ABSENT = 0;

    public static final byte NULL = 1;

    /** The kind of what JSON writes in quotes. It writes the kinds after this one as they are. */
    public static final byte TEXT = 2;

    public static final byte NUMBER = 3;
    public static final byte BOOLEAN = 4;
    public static final byte NESTED = 5;

    private final TextBuilder own = new TextBuilder();
    private Type type = Type.UNTYPED;
    private int size;
    private byte[] kinds = {};
    private long[] longs = {};
    private int[] starts = {};
    private int[] ends = {};
    private byte @Nullable [] borrowed;
    private int ownStart;
    private boolean singleLines;

    public Column() {}

    /** Makes room for so many values, each of which must then be set. The column owns its bytes, and has none. */
    public Column reset(Type newType, int newSize) {
        type = newType;
        size = newSize;
        if (kinds.length < newSize) {
            int capacity = Math.max(newSize, 2 * kinds.length);
            kinds = new byte[capacity];
            longs = new long[capacity];
            starts = new int[capacity];
            ends = new int[capacity];
        }
        borrowed = null;
        ownStart = 0;
        singleLines = false;
        own.clear();
        return this;
    }

    /** Makes so many values, all {@link #NULL} or {@link #ABSENT}. */
    public Column resetToNulls(Type newType, int newSize, byte kind) {
        reset(newType, newSize);
        Arrays.fill(kinds, 0, newSize, kind);
        Arrays.fill(starts, 0, newSize, 0);
        Arrays.fill(ends, 0, newSize, 0);
        return this;
    }

    /** Becomes a view of another column's values, under a type that holds them in the same way. */
    public Column resetTo(Column other, Type newType) {
        reset(newType, other.size).borrow(other.bytes());
        System.arraycopy(other.kinds, 0, kinds, 0, size);
        if (newType.isFixed()) {
            System.arraycopy(other.longs, 0, longs, 0, size);
        } else {
            System.arraycopy(other.starts, 0, starts, 0, size);
            System.arraycopy(other.ends, 0, ends, 0, size);
        }
        return this;
    }

    /** Lets the caller point {@link #starts} and {@link #ends} into an array that outlasts the batch. */
    public void borrow(byte[] bytes) {
        borrowed = bytes;
    }

    /** Stops borrowing, by copying the values that have been set so far. */
    public void own(int filled) {
        byte[] bytes = borrowed;
        if (bytes != null) {
            borrowed = null;
            for (int i = 0; i < filled; i++) {
                own.append(bytes, starts[i], ends[i] - starts[i]);
                end(i, kinds[i]);
            }
        }
    }

    /** Returns where to append the next value's bytes, in a column that owns them. */
    public TextBuilder builder() {
        return own;
    }

    /** Makes a value of what has been appended since the last one. */
    public void end(int index, byte kind) {
        kinds[index] = kind;
        starts[index] = ownStart;
        ownStart = own.length();
        ends[index] = ownStart;
    }

    /** Makes a value the same as an earlier one, whose bytes it shares. */
    public void repeat(int index, int earlier) {
        kinds[index] = kinds[earlier];
        starts[index] = starts[earlier];
        ends[index] = ends[earlier];
        longs[index] = longs[earlier];
    }

    /** Promises that no value holds a line break, until the next reset. */
    public void promiseSingleLines() {
        singleLines = true;
    }

    /** Returns true only if no value holds a line break. */
    public boolean hasSingleLines() {
        return singleLines;
    }

    /** Keeps only the first values. */
    public void truncate(int count) {
        size = Objects.checkIndex(count, size + 1);
    }

    /** Keeps only the values at the first {@code count} places, which ascend. */
    public void retain(int[] places, int count) {
        for (int i = 0; i < count; i++) {
            kinds[i] = kinds[places[i]];
        }
        if (type.isFixed()) {
            for (int i = 0; i < count; i++) {
                longs[i] = longs[places[i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                starts[i] = starts[places[i]];
                ends[i] = ends[places[i]];
            }
        }
        size = count;
    }

    public Type type() {
        return type;
    }

    public int size() {
        return size;
    }

    public boolean isNull(int index) {
        return kinds[index] <= NULL;
    }

    public boolean hasValues() {
        for (int i = 0; i < size; i++) {
            if (kinds[i] > NULL) {
                return true;
            }
        }
        return false;
    }

    /** Points a text at a value's bytes, and returns it. */
    public Text get(int index, Text into) {
        return into.set(bytes(), starts[index], ends[index] - starts[index]);
    }

    public byte[] kinds() {
        return kinds;
    }

    public long[] longs() {
        return longs;
    }

    /** Returns the array of the values. While they are appended, it may change. */
    public byte[] bytes() {
        return borrowed != null ? borrowed : own.text().array();
    }

    public int[] starts() {
        return starts;
    }

    public int[] ends() {
        return ends;
    }
}
