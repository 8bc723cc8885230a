package dev.fanfold.jobs.groupby;

import dev.fanfold.api.unstable.describe.Parsers;
import java.math.BigDecimal;

/** The value that a share of a column's values lie at or below. */
record Percentile(BigDecimal percent, String column, String title) {
    private static final BigDecimal ALL = BigDecimal.valueOf(100);

    static Percentile median(String column) {
        return new Percentile(BigDecimal.valueOf(50), Parsers.column(column), "median_" + column.strip());
    }

    /** Reads {@code P:COL}. */
    static Percentile parse(String text) {
        int colon = text.indexOf(':');
        String digits = text.substring(0, Math.max(0, colon)).strip();
        if (!digits.matches("[0-9]{1,3}(\\.[0-9]{1,20})?") || new BigDecimal(digits).compareTo(ALL) > 0) {
            throw Parsers.refused(text, "a number from 0 to 100, a colon and a column, such as 95:ms");
        }
        BigDecimal percent = new BigDecimal(digits).stripTrailingZeros();
        String column = Parsers.column(text.substring(colon + 1));
        return new Percentile(percent, column, "p" + percent.toPlainString() + "_" + column);
    }
}
