package dev.fanfold.table.layout;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.layout.ColumnSums.Match;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole file to learn whether the rows that are called totals are sums of the others. Each task that meets such
 * a row does so, and all come to the same verdict.
 */
final class TotalsSearch {
    /** So many labels settle whether they mark sums or are an ordinary value. */
    private static final int ENOUGH_LABELS = 1000;

    /** Where fewer than one label in so many marks a sum, that is chance. */
    private static final int LABELS_FOR_EACH_SUM = 4;

    enum Kind {
        /** Every row is data. */
        NONE,
        /** One row holds the sum of all the others. */
        GRAND,
        /** Rows hold sums of some of the others, which a job may or may not want, or one may hold a sum by chance. */
        PARTIAL
    }

    /**
     * What a search found.
     *
     * @param offset that of the first row with a sum
     * @param endsTable whether each row after it has only its first cell filled, as a footnote has
     * @param vagueOffset that of a last row that is not called a total and holds the sum of all above it, or -1
     */
    record Verdict(Kind kind, long offset, boolean endsTable, long vagueOffset) {}

    private static final class Labelled {
        final long offset;
        final TotalsLabel label;
        final ColumnSums values;
        boolean isSum;

        Labelled(long offset, TotalsLabel label, ColumnSums values) {
            this.offset = offset;
            this.label = label;
            this.values = values;
        }
    }

    private final ColumnSums all;
    private final ColumnSums unlabelled;

    /** The rows since the last label. */
    private final ColumnSums section;

    private @Nullable Labelled first;
    private @Nullable Labelled last;
    private @Nullable Labelled firstSum;
    private int labels;
    private int sums;
    private long vagueOffset = -1;

    private TotalsSearch(int fields) {
        all = new ColumnSums(fields);
        unlabelled = new ColumnSums(fields);
        section = new ColumnSums(fields);
    }

    static Verdict run(Source source, Layout layout, CsvScanner scanner) throws IOException {
        TotalsSearch search = new TotalsSearch(layout.maxFields());
        ColumnSums row = new ColumnSums(layout.maxFields());
        NumberParser parser = new NumberParser();
        Cell cell = new Cell();
        boolean commented = layout.above().containsKey(Omission.COMMENT);
        long lastWideRow = -1;
        try (InputStream in = source.open(layout.firstRow(), source.end())) {
            scanner.start(source, in, layout.firstRow(), layout.dialect(), layout.maxFields());
            while (search.labels < ENOUGH_LABELS && scanner.next()) {
                if (!scanner.is(layout.header()) && !(commented && (byte) scanner.firstBytes() == '#')) {
                    row.set(scanner, cell, parser);
                    if (!scanner.isBlankFrom(1)) {
                        lastWideRow = scanner.offset();
                        boolean vagueSum = TotalsLabel.isVague(scanner, cell)
                                && search.all.areIn(row, new TotalsLabel(0, false), false);
                        search.vagueOffset = vagueSum ? lastWideRow : -1;
                    }
                    search.add(row, TotalsLabel.in(scanner, cell), scanner.offset());
                }
            }
        }
        return search.verdict(lastWideRow);
    }

    private void add(ColumnSums row, @Nullable TotalsLabel label, long offset) {
        if (label == null) {
            unlabelled.add(row, 1);
            section.add(row, 1);
        } else {
            Labelled next = new Labelled(offset, label, row.copy());
            check(last, section, false);
            check(next, section, false);
            check(next, unlabelled, false);
            check(next, all, false);
            section.clear();
            first = first == null ? next : first;
            last = next;
            labels++;
        }
        all.add(row, 1);
    }

    private Verdict verdict(long lastWideRow) {
        boolean whole = labels < ENOUGH_LABELS;
        check(last, section, false);
        if (whole && first != null) {
            check(first, allBut(first), labels == 1);
        }
        Labelled sum = firstSum;
        if (sum == null || last == null) {
            return new Verdict(Kind.NONE, -1, false, vagueOffset);
        }
        Match match = whole && sums == 1 ? allBut(sum).match(sum.values, sum.label, true) : Match.NONE;
        if (match != Match.NONE) {
            boolean endsTable = sum.offset == lastWideRow;
            boolean sure =
                    match == Match.BEYOND_CHANCE || (match == Match.ONLY_NUMBER && (sum.label.bare() || endsTable));
            return new Verdict(sure ? Kind.GRAND : Kind.PARTIAL, sum.offset, sure && endsTable, vagueOffset);
        }
        boolean meant = sums * LABELS_FOR_EACH_SUM >= labels || unlabelled.areIn(last.values, last.label, false);
        return new Verdict(meant ? Kind.PARTIAL : Kind.NONE, sum.offset, false, vagueOffset);
    }

    private ColumnSums allBut(Labelled row) {
        return all.copy().add(row.values, -1);
    }

    private void check(@Nullable Labelled row, ColumnSums parts, boolean wholeTable) {
        if (row != null && !row.isSum && parts.areIn(row.values, row.label, wholeTable)) {
            row.isSum = true;
            sums++;
            firstSum = firstSum == null ? row : firstSum;
        }
    }
}
