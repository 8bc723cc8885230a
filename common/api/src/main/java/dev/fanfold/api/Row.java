package dev.fanfold.api;

/** One borrowed row. */
public interface Row {
    /** Returns the value of a column, by its place in {@link Table#columns}. */
    Text get(int column);
}
