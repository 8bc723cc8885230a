package dev.fanfold.table.layout;

import dev.fanfold.api.Table;
import dev.fanfold.api.Table.Extra;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Omission;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges the rows of one CSV file that a glance does not show to be data: each is data, passed over, or a bad row. */
public final class UnusualRows {
    /** Why a row is not simply read. */
    public sealed interface Finding {}

    public record PassedOver(Omission kind) implements Finding {}

    /** The row is data, but the user should hear of it. */
    public record Noted(Omission kind) implements Finding {}

    public record Bad(String cause) implements Finding {}

    private final Table table;
    private final Layout layout;
    private final Totals totals;
    private final boolean hasComments;
    private final boolean doubtsQuotedBreaks;

    public UnusualRows(Table table, Layout layout, CsvScanner searcher) {
        this.table = table;
        this.layout = layout;
        totals = new Totals(table, layout, searcher);
        hasComments = table.skipped().contains(Extra.COMMENTS)
                || (layout.above().containsKey(Omission.COMMENT)
                        && !table.kept().contains(Extra.COMMENTS));
        doubtsQuotedBreaks =
                layout.dialect().delimiter() == '\t' && table.quote() == Table.Quote.AUTO && table.escape() == null;
    }

    /** Tells a scanner that has started at an offset which rows are unusual, beside those with a flaw. */
    public void watch(Source source, CsvScanner scanner, long from) {
        totals.watch(source, scanner, from);
        if (doubtsQuotedBreaks) {
            scanner.watch().quotedSeparators();
        }
    }

    public boolean hasComments() {
        return hasComments;
    }

    /** Returns null if the scanner's row is data. */
    @Nullable
    public Finding judge(Source source, CsvScanner row) throws IOException {
        if (row.is(layout.header()) && !table.kept().contains(Extra.HEADERS)) {
            return repeatedHeader(row);
        }
        if (hasComments && (byte) row.firstBytes() == '#') {
            return comment(row);
        }
        String flaw = flaw(row);
        if (flaw != null) {
            return new Bad(flaw);
        }
        Omission omission = totals.classify(source, row);
        if (omission != null && omission != Omission.NO_TOTAL) {
            return new PassedOver(omission);
        }
        if (!table.ragged() && !layout.fits(row)) {
            return new Bad(wrongLength(row));
        }
        return omission == null ? null : new Noted(omission);
    }

    private Finding repeatedHeader(CsvScanner row) {
        if (!table.skipped().contains(Extra.HEADERS)) {
            if (layout.above().containsKey(Omission.TITLE)) {
                return new Bad("the header comes again here, and titles above it would be read as data. Give the joined"
                        + " files one by one, or add --skip headers if it has no titles here.");
            }
            if (!row.isMarked() && layout.headerLooksLikeData()) {
                return new Bad(Messages.quote(row.rowText()) + " could be data, or the header again. Add --keep headers"
                        + " or --skip headers, or --no-header if the file has none.");
            }
        }
        return new PassedOver(Omission.HEADER);
    }

    private Finding comment(CsvScanner row) {
        Text text = row.rowText();
        if (row.spansLines()) {
            return new Bad("a quote in this comment takes in the lines after it: " + Messages.quote(text));
        }
        boolean worded = text.length() == 1 || text.byteAt(1) == ' ' || text.byteAt(1) == '#';
        if (worded || !layout.fits(row) || table.skipped().contains(Extra.COMMENTS)) {
            return new PassedOver(Omission.COMMENT);
        }
        return new Bad(Messages.quote(text) + " could be a row, or a comment like the one above the header. Add --keep"
                + " comments or --skip comments.");
    }

    private @Nullable String flaw(CsvScanner row) {
        String flaw = row.flaw();
        if (flaw != null) {
            return flaw;
        }
        if (table.escape() == null && row.hasStrayEscape()) {
            return "a quote after a backslash is followed by more text: " + Messages.quote(row.rowText())
                    + ". If backslashes escape quotes, add --escape '\\'; if not, --escape '\"'.";
        }
        if (doubtsQuotedBreaks && row.spansLines() && isRowOnEachLine(row.rowText())) {
            return "quotes join lines that could each be a row: " + Messages.quote(row.rowText())
                    + ". Add --quote none if quotes are plain text, or --quote double if they wrap a value.";
        }
        return null;
    }

    private boolean isRowOnEachLine(Text lines) {
        int fields = 1;
        for (int at = 0; at <= lines.length(); at++) {
            if (at < lines.length() && !Dialect.isLineEnd(lines.byteAt(at))) {
                fields += lines.byteAt(at) == '\t' ? 1 : 0;
            } else if (!Dialect.isLineEnd(lines.byteAt(at - 1))) {
                if (fields < Math.max(2, layout.minFields()) || fields > layout.maxFields()) {
                    return false;
                }
                fields = 1;
            }
        }
        return true;
    }

    private String wrongLength(CsvScanner row) {
        int count = row.fieldCount();
        List<HeadRow> first = layout.firstRows();
        boolean named = table.header()
                && count == layout.maxFields() + 1
                && !first.isEmpty()
                && first.get(0).cells().size() == count;
        return "the row has " + count + (count == 1 ? " field" : " fields") + " where the table has "
                + layout.minFields() + ": " + Messages.quote(row.rowText()) + "."
                + (named ? " If each row starts with its name, as R writes them, add --row-names." : "")
                + " If rows may differ in length, add --ragged."
                + row.quoteAdvice();
    }
}
