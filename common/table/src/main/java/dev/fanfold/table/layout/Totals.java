package dev.fanfold.table.layout;

import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.layout.TotalsSearch.Kind;
import dev.fanfold.table.layout.TotalsSearch.Verdict;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells one file's totals, and the footnotes below them, from its data. What it says of a row depends on the file alone,
 * and not on where the task started.
 */
public final class Totals {
    /** In a larger file, checking a label is too slow for any but the likeliest: a bare one at either end, and any in the tail. */
    public static final int SMALL_FILE_BYTES = 16 << 20;

    private static final int END_BYTES = 16 << 10;

    private static final int TAIL_BYTES = 256;

    private final Layout layout;
    private final CsvScanner searcher;
    private final boolean skipped;
    private final boolean kept;
    private final Cell cell = new Cell();
    private @Nullable Verdict verdict;

    Totals(Table table, Layout layout, CsvScanner searcher) {
        this.layout = layout;
        this.searcher = searcher;
        skipped = table.skipped().contains(Table.Extra.TOTALS);
        kept = table.kept().contains(Table.Extra.TOTALS) || (!skipped && layout.maxFields() == 1);
    }

    /** Tells a scanner that has started at an offset which of its rows {@link #classify} must see. */
    void watch(Source source, CsvScanner scanner, long from) {
        if (skipped || (!kept && (isSmall(source) || isStream(source)))) {
            scanner.watch().labelsOutside(TotalsLabel.QUICK_TEST, 0, 0);
        } else if (!kept) {
            scanner.watch()
                    .labelsOutside(TotalsLabel.QUICK_TEST, layout.firstRow() + END_BYTES, source.end() - END_BYTES);
        }
        if (!kept) {
            scanner.watch().tail(TAIL_BYTES);
        }
        if (!skipped && !kept && from > layout.firstRow() && isSmall(source) && isNearEnd(source, from)) {
            // Another task may have met the total that makes footnotes of these rows.
            scanner.watch().everyRow();
        }
    }

    /** Returns what the scanner's row is, or null for plain data. */
    @Nullable
    Omission classify(Source source, CsvScanner row) throws IOException {
        if (kept) {
            return null;
        }
        if (isVagueTotal(source, row)) {
            if (skipped) {
                return Omission.TOTAL;
            }
            throw Messages.failure(
                    source,
                    row.offset(),
                    "this last row holds the sum of the rows above it, which would be counted twice. Add --skip totals"
                            + " to pass over it, or --keep totals to read it as data.");
        }
        if (skipped) {
            return TotalsLabel.in(row, cell) == null ? null : Omission.TOTAL;
        }
        if (row.isBlankFrom(1)) {
            return isFootnote(source, row) ? Omission.FOOTNOTE : null;
        }
        boolean settled = verdict != null && verdict.kind() == Kind.NONE && !row.isInTail();
        TotalsLabel label = settled ? null : TotalsLabel.in(row, cell);
        if (label == null || !(row.isInTail() || isChecked(source, row.offset(), label))) {
            return null;
        }
        Verdict found = verdict(source);
        if (found.kind() == Kind.PARTIAL) {
            throw Messages.failure(
                    source,
                    found.offset(),
                    "this row is called a total and holds the sum of other rows, which would be counted twice. Add"
                            + " --skip totals to pass over every row that is called a total, or --keep totals to read"
                            + " them as data. Other rows that sum up, such as averages, are always read as data.");
        }
        if (found.kind() == Kind.NONE || found.offset() != row.offset()) {
            return label.bare() && row.isInTail() ? Omission.NO_TOTAL : null;
        }
        row.watch().everyRow();
        return Omission.TOTAL;
    }

    /** Spreadsheets leave a sum without a label. Where empty first cells are usual, looking would only cost time. */
    private boolean isVagueTotal(Source source, CsvScanner row) throws IOException {
        if (!row.isInTail()
                || row.offset() > SMALL_FILE_BYTES
                || row.isBlankFrom(1)
                || !TotalsLabel.isVague(row, cell)) {
            return false;
        }
        int unnamed = 0;
        for (HeadRow first : layout.firstRows()) {
            unnamed += first.cells().isEmpty() || first.cells().get(0).isBlank() ? 1 : 0;
        }
        return unnamed <= 1 && verdict(source).vagueOffset() == row.offset();
    }

    private boolean isFootnote(Source source, CsvScanner row) throws IOException {
        if (!(isSmall(source) || isStream(source))
                || (verdict == null && !row.watch().wantsEveryRow())) {
            return false;
        }
        Verdict found = verdict == null && !isNearEnd(source, row.offset()) ? null : verdict(source);
        return found != null
                && found.endsTable()
                && row.offset() > found.offset()
                && (isStream(source) || isNearEnd(source, found.offset()));
    }

    private Verdict verdict(Source source) throws IOException {
        if (verdict == null) {
            verdict = TotalsSearch.run(source, layout, searcher);
        }
        return verdict;
    }

    private boolean isChecked(Source source, long offset, TotalsLabel label) {
        if (isStream(source)) {
            return label.bare() || offset <= SMALL_FILE_BYTES;
        }
        return isSmall(source)
                || (label.bare() && (offset < layout.firstRow() + END_BYTES || isNearEnd(source, offset)));
    }

    private static boolean isSmall(Source source) {
        return source.end() <= SMALL_FILE_BYTES;
    }

    /** Returns whether the source's size is unknown, in which case one task reads all of it. */
    private static boolean isStream(Source source) {
        return source.end() == Long.MAX_VALUE;
    }

    private static boolean isNearEnd(Source source, long offset) {
        return offset >= source.end() - END_BYTES;
    }
}
