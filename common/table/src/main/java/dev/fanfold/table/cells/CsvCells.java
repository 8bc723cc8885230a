package dev.fanfold.table.cells;

import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.layout.Head;
import dev.fanfold.table.layout.Layout;
import dev.fanfold.table.layout.Sniffer;
import dev.fanfold.table.read.OwnParts;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The cells of CSV or TSV that quotes as RFC 4180 does. */
public final class CsvCells implements CellReader {
    /** Which of a table's files start with its header. */
    public enum Header {
        NONE,
        FIRST_FILE,
        EVERY_FILE
    }

    private final CsvScanner scanner = new CsvScanner();
    private final Cell cell = new Cell();
    private final Dialect dialect;
    private final Header header;
    private List<String> names = List.of();

    public CsvCells(char delimiter, Header header) {
        this.dialect = new Dialect((byte) delimiter, Dialect.QUOTE, Dialect.NONE, false);
        this.header = header;
    }

    /** Returns the usual delimiter that divides a file's first rows best, or {@code otherwise} if none divides them. */
    public static char delimiterOf(Source file, char otherwise) throws IOException {
        Head head = new Head();
        head.read(file, 0, 1);
        Table plain = OwnParts.withoutGuesses(Table.of(List.of()).withHeader(false));
        Layout layout = Sniffer.sniff(plain, file, head, new CsvScanner());
        return layout == null || layout.maxFields() < 2
                ? otherwise
                : (char) layout.dialect().delimiter();
    }

    /** Returns how many rows a file has, with any header. */
    public long count(Source file) throws IOException {
        try (InputStream in = file.open(file.start(), file.end())) {
            start(file, in);
            long rows = 0;
            while (next(file)) {
                rows++;
            }
            return rows;
        }
    }

    @Override
    public boolean read(Source file, Rows rows) throws IOException {
        try (InputStream in = file.open(file.start(), file.end())) {
            start(file, in);
            for (boolean first = true; next(file); first = false) {
                List<String> cells = cells();
                if (first && isHeader(cells)) {
                    names = cells;
                } else if (!rows.accept(cells)) {
                    return false;
                }
            }
            return true;
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    private boolean isHeader(List<String> firstRow) {
        return names.isEmpty() ? header != Header.NONE : header == Header.EVERY_FILE && firstRow.equals(names);
    }

    /** An empty line is a row, as a null in a table of one column is. */
    private void start(Source file, InputStream in) {
        scanner.start(file, in, file.start(), dialect, 1);
        scanner.keepBlankRows(true);
    }

    private boolean next(Source file) throws IOException {
        boolean found = scanner.next();
        if (!found && scanner.unclosedOffset() >= 0) {
            throw Messages.failure(file, "a quote is never closed.");
        }
        return found;
    }

    private List<String> cells() {
        List<String> cells = new ArrayList<>(scanner.fieldCount());
        for (int field = 0; field < scanner.fieldCount(); field++) {
            scanner.read(field, cell);
            cells.add(cell.text().toString());
        }
        return cells;
    }
}
