package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.NumberParser;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row at the head of a file that is not blank.
 *
 * @param width how many cells there are up to the last that holds anything
 * @param filled how many cells hold anything
 * @param spaced whether a cell has a space before or after it
 * @param comment whether the line starts with {@code #}
 */
record HeadRow(
        List<String> cells,
        int width,
        int filled,
        long offset,
        long endOffset,
        boolean spaced,
        boolean comment,
        boolean afterBlank,
        @Nullable String flaw) {

    /** Takes the row that a scanner is at. */
    static HeadRow of(CsvScanner scanner, Cell cell, boolean afterBlank) {
        List<String> cells = new ArrayList<>();
        int width = 0;
        int filled = 0;
        boolean spaced = false;
        for (int field = 0; field < scanner.fieldCount(); field++) {
            scanner.read(field, cell);
            cells.add(cell.text().toString());
            spaced |= scanner.isPadded(field);
            if (!cells.get(field).isBlank()) {
                width = field + 1;
                filled++;
            }
        }
        return new HeadRow(
                cells,
                width,
                filled,
                scanner.offset(),
                scanner.endOffset(),
                spaced,
                (byte) scanner.firstBytes() == '#',
                afterBlank,
                scanner.flaw());
    }

    /** Returns whether another row would be a whole one under this header. */
    boolean fits(HeadRow row) {
        return row.cells.size() >= width && row.width <= cells.size();
    }

    /** Returns whether a cell holds a number, or a text such as {@code NA} that stands in for one. */
    boolean isNumber(int field) {
        String cell = field < cells.size() ? cells.get(field) : "";
        Text text = Text.of(cell);
        NumberParser parser = new NumberParser();
        return !cell.isBlank() && (parser.parse(text, (byte) '.') || parser.parse(text, (byte) ','));
    }

    /** Returns whether the row holds a number that is no year, since a year may name a column. */
    boolean hasAmount() {
        for (int field = 0; field < width; field++) {
            String cell = cells.get(field).strip();
            boolean year = cell.length() == 4 && (cell.startsWith("19") || cell.startsWith("20"));
            if (!year && isNumber(field)) {
                return true;
            }
        }
        return false;
    }
}
