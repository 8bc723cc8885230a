package dev.fanfold.jobs.groupby;

/**
 * One figure of the result.
 *
 * @param slot its place among the sums, extremes, distinct columns or percentiles, as its kind says
 */
record Measure(Kind kind, String column, int slot, String title) {
    /** In the order of the result's columns. */
    enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX,
        MEAN,
        DISTINCT,
        PERCENTILE
    }
}
