package dev.fanfold.table.layout;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.Cell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The first rows of a file as one dialect cuts them, and how well they then make a table. */
final class HeadRows {
    private static final int MAX_ROWS = 50;

    /** Comments at the top of a file do not count among its first rows. */
    private static final int MAX_COMMENTS = 1000;

    private final Table table;
    private final Dialect dialect;
    private final List<HeadRow> rows = new ArrayList<>();
    private final HeaderChoice header;
    private boolean quotesBreak;
    private boolean quotesWrap;

    /** Reads from the start of a line. */
    HeadRows(Table table, Dialect dialect, Source source, Head head, long from, CsvScanner scanner) throws IOException {
        this.table = table;
        this.dialect = dialect;
        scanner.start(source, head.open(from), from, dialect);
        Cell cell = new Cell();
        boolean skipsComments = table.skipped().contains(Table.Extra.COMMENTS);
        int topComments = 0;
        for (long blanks = 0;
                rows.size() < MAX_ROWS + Math.min(topComments, MAX_COMMENTS) && next(scanner);
                blanks = scanner.blankRows()) {
            HeadRow row = HeadRow.of(scanner, cell, scanner.blankRows() > blanks);
            boolean atTop = topComments == rows.size();
            if (row.comment() && (skipsComments || (!atTop && topComments > 0))) {
                continue;
            }
            topComments += row.comment() && atTop ? 1 : 0;
            rows.add(row);
            quotesBreak |= row.flaw() != null || scanner.hasStrayEscape();
            quotesWrap |= scanner.hasWrappedValue();
        }
        quotesBreak |= head.isWhole() && scanner.unclosedOffset() >= 0;
        header = table.header() && table.headerLine() == 0 ? HeaderChoice.among(rows) : HeaderChoice.FIRST_ROW;
    }

    /** Stops at a row over a limit: either the dialect is wrong, or reading the file will report it. */
    private boolean next(CsvScanner scanner) throws IOException {
        try {
            return scanner.next();
        } catch (BadInputException e) {
            quotesBreak = true;
            return false;
        }
    }

    Dialect dialect() {
        return dialect;
    }

    List<HeadRow> rows() {
        return rows;
    }

    boolean isHeaderInDoubt() {
        return header.inDoubt();
    }

    /** Returns whether quotes wrap a value on one line, as only a writer that quotes would have them do. */
    boolean quotesWrap() {
        return quotesWrap;
    }

    /** Returns the header, or in a file without one a row of the commonest length. There must be a row. */
    HeadRow model() {
        if (table.header()) {
            return rows.get(header.row());
        }
        HeadRow model = rows.get(0);
        int most = 0;
        for (HeadRow row : rows) {
            int weight = withFields(rows, row.cells().size()) * (row.cells().size() > 1 ? 3 : 1);
            if (weight > most) {
                most = weight;
                model = row;
            }
        }
        return model;
    }

    /** Returns whether every row has one field more than the header, as when R has written their names. */
    boolean looksNamed() {
        List<HeadRow> data = data();
        return !data.isEmpty() && withFields(data, model().cells().size() + 1) == data.size();
    }

    /** Returns whether the rows make a table of several columns without a fault. */
    boolean isSound() {
        return !rows.isEmpty() && !quotesBreak && model().cells().size() > 1 && fitting() == data().size();
    }

    /** Ranks the dialect: a table beats a single column, and then the more rows fit and the fewer do not, the better. */
    int score() {
        HeadRow model = model();
        if (!table.header()) {
            return (model.cells().size() > 1 ? 3000 : 1000)
                    * withFields(rows, model.cells().size())
                    / rows.size();
        }
        int fitting = fitting();
        int others = data().size() - fitting;
        boolean several = model.cells().size() > 1 && (fitting > 0 || others == 0);
        return (several || hasRowNames() ? 1 << 24 : 0) + (model.filled() > 1 ? 1 << 16 : 0) + fitting - 2 * others;
    }

    private boolean hasRowNames() {
        return (table.rowNames() || dialect.delimiter() == '\t') && looksNamed();
    }

    private List<HeadRow> data() {
        return table.header() ? rows.subList(header.row() + 1, rows.size()) : rows;
    }

    private int fitting() {
        HeadRow model = model();
        boolean named = hasRowNames();
        int fitting = 0;
        for (HeadRow row : data()) {
            fitting +=
                    named || model.fits(row) || (table.ragged() && row.cells().size() > 1) ? 1 : 0;
        }
        return fitting;
    }

    private static int withFields(List<HeadRow> rows, int count) {
        int found = 0;
        for (HeadRow row : rows) {
            found += row.cells().size() == count ? 1 : 0;
        }
        return found;
    }
}
