package dev.fanfold.table.layout;

import dev.fanfold.api.Row;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.NumberParser;
import java.math.BigDecimal;
import java.util.Arrays;

/** The rough sum of each column over some rows, once under each decimal mark. */
final class ColumnSums {
    private static final byte[] MARKS = {'.', ','};

    /** The most that rounding is taken to move a total, as a part of it. */
    private static final double MAX_ROUNDING = 0.02;

    private static final double PRECISION = 1e-9;

    /** Digits that make at least this number seldom equal a sum by chance. */
    private static final int BEYOND_CHANCE = 100;

    /** How a row's numbers agree with the sums. */
    enum Match {
        NONE,
        /** One short number is a sum, and the row has others that are not. */
        ONE_OF_SEVERAL,
        /** The row's one number is a sum, but a short one. */
        ONLY_NUMBER,
        /** A long number is a sum, or several are. */
        BEYOND_CHANCE
    }

    private final double[] sums;
    private final long[] counts;

    /** The most decimals that a number of the column has. */
    private final int[] scales;

    private long rows;

    ColumnSums(int fields) {
        sums = new double[MARKS.length * fields];
        counts = new long[sums.length];
        scales = new int[sums.length];
    }

    /** Becomes the sums of the one row that a scanner is at. */
    void set(CsvScanner row, Cell cell, NumberParser parser) {
        clear();
        rows = 1;
        for (int i = 0; i < sums.length && i / MARKS.length < row.fieldCount(); i++) {
            row.read(i / MARKS.length, cell);
            if (parser.parse(cell.text(), MARKS[i % MARKS.length]) && parser.scale() != Row.EMPTY) {
                BigDecimal large = parser.scale() == Row.LARGE ? parser.number() : null;
                sums[i] = large != null ? large.doubleValue() : parser.digits() / Math.pow(10, parser.scale());
                counts[i] = 1;
                scales[i] = Math.max(0, parser.scale());
            }
        }
    }

    void clear() {
        Arrays.fill(sums, 0);
        Arrays.fill(counts, 0);
        Arrays.fill(scales, 0);
        rows = 0;
    }

    /** Adds other rows, or with a sign of -1 takes them out. */
    ColumnSums add(ColumnSums other, int sign) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += sign * other.sums[i];
            counts[i] += sign * other.counts[i];
            scales[i] = Math.max(scales[i], other.scales[i]);
        }
        rows += sign * other.rows;
        return this;
    }

    ColumnSums copy() {
        return new ColumnSums(fields()).add(this, 1);
    }

    /**
     * Returns whether one row holds one of these sums, give or take rounding. If it has numbers after its label, those
     * before it do not count: in {@code 3,Total,40} the 3 is only the next row number.
     *
     * @param wholeTable whether these are all other rows, of which a single one will then do
     */
    boolean areIn(ColumnSums row, TotalsLabel label, boolean wholeTable) {
        return match(row, label, wholeTable) != Match.NONE;
    }

    /** As {@link #areIn}, and says how much that may be chance. */
    Match match(ColumnSums row, TotalsLabel label, boolean wholeTable) {
        int first = label.field();
        while (first < fields() && !row.hasNumber(first)) {
            first++;
        }
        int held = 0;
        int other = 0;
        boolean exacting = false;
        for (int field = first < fields() ? first : 0; field < fields(); field++) {
            boolean holds = false;
            for (int i = MARKS.length * field; i < MARKS.length * (field + 1); i++) {
                if (isIn(row, i, wholeTable)) {
                    holds = true;
                    exacting |= Math.abs(row.sums[i]) * Math.pow(10, row.scales[i]) >= BEYOND_CHANCE;
                }
            }
            held += holds ? 1 : 0;
            other += !holds && row.hasNumber(field) ? 1 : 0;
        }
        if (held == 0) {
            return Match.NONE;
        }
        return exacting || held > 1 ? Match.BEYOND_CHANCE : other == 0 ? Match.ONLY_NUMBER : Match.ONE_OF_SEVERAL;
    }

    private boolean isIn(ColumnSums row, int i, boolean wholeTable) {
        double total = Math.abs(row.sums[i]);
        double rounding = (counts[i] * Math.pow(10, -scales[i]) + Math.pow(10, -row.scales[i])) / 2;
        return (counts[i] > 1 || (wholeTable && rows == 1))
                && Math.abs(sums[i] - row.sums[i]) < Math.min(rounding, MAX_ROUNDING * total) + PRECISION * total;
    }

    private boolean hasNumber(int field) {
        return counts[MARKS.length * field] + counts[MARKS.length * field + 1] > 0;
    }

    private int fields() {
        return sums.length / MARKS.length;
    }
}
