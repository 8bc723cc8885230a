package dev.fanfold.api;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One borrowed row, with the values that a {@link Table} asks for. */
public interface Row {
    /** The {@link #scale} of an empty value. */
    int EMPTY = -1;

    /** The {@link #scale} of a value that has too many digits for a long, so that only {@link #number} gives it. */
    int LARGE = -2;

    /** The largest {@link #scale}. */
    int MAX_SCALE = 63;

    /** Returns a value without its quotes and escapes, by its place in {@link Table#columns}. JSON's null is empty. */
    Text get(int column);

    /** Returns an exact value by its place in {@link Table#numbers}, or null if it is empty. */
    @Nullable
    BigDecimal number(int index);

    /** Returns how many of a number's {@link #digits} are decimals, or {@link #EMPTY} or {@link #LARGE}. */
    int scale(int index);

    /** Returns a {@link #number} without its decimal mark, allocating nothing. It needs a {@link #scale} of 0 or more. */
    long digits(int index);
}
