package dev.fanfold.table.batch;

import dev.fanfold.api.Row;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A column of a batch as exact numbers: digits and a scale for each, as {@link Row} has them. */
public final class Numbers {
    /** The scale of a value that is no number. */
    public static final int INVALID = -3;

    /** The scale of a value such as {@code 1,234}, which could be two numbers. */
    public static final int IN_DOUBT = -4;

    long readFor = -1;
    boolean hasInvalid;

    /** What the reader has learnt of the column: its decimal mark, or the scale of its last double. */
    int hint;

    private long[] digits = {};
    private int[] scales = {};
    private @Nullable BigDecimal[] large = {};

    Numbers() {}

    void reset(int size) {
        if (digits.length < size) {
            digits = new long[2 * size];
            scales = new int[2 * size];
            large = new BigDecimal[2 * size];
        }
        hasInvalid = false;
    }

    void setLarge(int index, @Nullable BigDecimal number) {
        scales[index] = Row.LARGE;
        large[index] = number;
    }

    void retain(int[] places, int count) {
        for (int i = 0; i < count; i++) {
            digits[i] = digits[places[i]];
            scales[i] = scales[places[i]];
            if (scales[i] == Row.LARGE) {
                large[i] = large[places[i]];
            }
        }
    }

    /** Returns false only if no value is {@link #INVALID} or {@link #IN_DOUBT}. */
    public boolean hasInvalid() {
        return hasInvalid;
    }

    public long[] digits() {
        return digits;
    }

    /** Returns for each value a {@link Row#scale}, {@link #INVALID} or {@link #IN_DOUBT}. */
    public int[] scales() {
        return scales;
    }

    /** Returns null where there is no number. */
    public @Nullable BigDecimal get(int index) {
        int scale = scales[index];
        return scale >= 0 ? BigDecimal.valueOf(digits[index], scale) : scale == Row.LARGE ? large[index] : null;
    }
}
