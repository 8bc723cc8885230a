package dev.fanfold.jobs.groupby;

import java.util.Locale;

/**
 * One figure of the result.
 *
 * @param slot its place among the query's sums, extremes or distinct columns, as its kind says
 */
record Measure(Kind kind, String column, int slot) {
    /** In the order of the result's columns. */
    enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX,
        MEAN,
        DISTINCT;

        String option() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    String title() {
        return kind == Kind.COUNT ? kind.option() : kind.option() + "_" + column;
    }
}
