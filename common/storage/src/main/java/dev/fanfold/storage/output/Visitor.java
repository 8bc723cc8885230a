package dev.fanfold.storage.output;

import java.io.IOException;

/** Takes the items of a list that need not fit in memory. */
@FunctionalInterface
public interface Visitor<T> {
    /** Returns whether it wants the next. */
    boolean visit(T item) throws IOException;
}
