package dev.fanfold.protocol;

import org.jspecify.annotations.Nullable;

/** How a job is cut into tasks. What is null is chosen from the input and the slots. */
public record Parallelism(
        @Nullable Integer reducers, @Nullable Long splitBytes, boolean noSplit) {
    public static final int MAX_REDUCERS = 100_000;

    public static final Parallelism DEFAULT = new Parallelism(null, null, false);
}
