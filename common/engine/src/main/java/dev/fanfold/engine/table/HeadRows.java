package dev.fanfold.engine.table;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Text;
import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first rows of a file as one delimiter cuts them, and how well each would do as the header. */
final class HeadRows {
    private static final int MAX_ROWS = 50;

    /**
     * A row that is not blank.
     *
     * @param width how many cells there are up to the last that holds anything
     * @param filled how many cells hold anything
     */
    record Line(
            List<String> cells,
            int width,
            int filled,
            long offset,
            long endOffset,
            boolean padded,
            boolean afterBlank,
            @Nullable String flaw) {}

    private final byte delimiter;
    private final List<Line> lines = new ArrayList<>();

    HeadRows(Source source, Head head, Dialect dialect, CsvScanner scanner) throws IOException {
        delimiter = dialect.delimiter();
        scanner.start(source, head.open(), source.start(), dialect);
        Cell cell = new Cell();
        for (long lastEnd = source.start(); lines.size() < MAX_ROWS && next(scanner); lastEnd = scanner.endOffset()) {
            List<String> cells = new ArrayList<>();
            int width = 0;
            int filled = 0;
            boolean padded = false;
            for (int field = 0; field < scanner.fieldCount(); field++) {
                scanner.read(field, cell);
                cells.add(cell.text().toString());
                padded |= scanner.isPadded(field);
                if (!cells.get(field).isBlank()) {
                    width = field + 1;
                    filled++;
                }
            }
            long offset = scanner.offset();
            boolean afterBlank = head.hasBlankLine(lastEnd - source.start(), offset - source.start());
            lines.add(new Line(cells, width, filled, offset, scanner.endOffset(), padded, afterBlank, scanner.flaw()));
        }
    }

    /** Stops at a row over a limit: either the delimiter is wrong, or reading the file will report it. */
    private static boolean next(CsvScanner scanner) throws IOException {
        try {
            return scanner.next();
        } catch (BadInputException e) {
            return false;
        }
    }

    byte delimiter() {
        return delimiter;
    }

    List<Line> lines() {
        return lines;
    }

    /** Ranks a row as the header: a table beats a single column, and then the more rows below fit it the better. */
    int score(int row) {
        Line header = lines.get(row);
        int fitting = 0;
        int full = 0;
        for (Line line : lines.subList(row + 1, lines.size())) {
            fitting += line.cells.size() >= header.width && line.width <= header.cells.size() ? 1 : 0;
            full += line.width <= header.width ? 1 : 0;
        }
        return (header.cells.size() > 1 && (fitting > 0 || row == lines.size() - 1) ? 1 << 24 : 0)
                + (header.filled > 1 ? 1 << 16 : 0)
                + (fitting > 0 ? fitting + MAX_ROWS * full : 0);
    }

    /**
     * Returns whether all above a row can be passed over as titles. This is what keeps a row of data that happens to
     * hold a wanted name from being taken for the header.
     */
    boolean hasOnlyTitlesAbove(int row) {
        Line header = lines.get(row);
        boolean narrower = true;
        for (Line line : lines.subList(0, row)) {
            // Above a row with numbers, one with as many fields is more likely a header that leaves a column unnamed.
            boolean apart = line.cells.size() < header.cells.size() || header.afterBlank || !hasNumber(header);
            narrower &= line.filled < header.filled && (line.filled == 1 || (line.width < header.width && apart));
        }
        if (narrower) {
            return true;
        }
        if (header.filled == 1) {
            return row == 1 && header.afterBlank && lines.get(0).filled == 1;
        }
        boolean allWords = header.filled == header.width && !hasNumber(header);
        return allWords && row + 1 < lines.size() && hasNumber(lines.get(row + 1));
    }

    /**
     * Returns whether the row below one has two signs of being the header, and this one a title: a blank line sets it
     * apart, it is spaced like the table and not like prose, or it is words above numbers.
     */
    boolean mayBeTitle(int row) {
        if (row + 2 >= lines.size()) {
            return false;
        }
        Line below = lines.get(row + 1);
        Line data = lines.get(row + 2);
        int signs = (below.afterBlank && !data.afterBlank ? 1 : 0)
                + (lines.get(row).padded && !below.padded && !data.padded ? 1 : 0)
                + (hasNumber(data) ? 1 : 0);
        return signs >= 2 && below.filled == below.width && !hasNumber(below);
    }

    private static boolean hasNumber(Line line) {
        NumberParser parser = new NumberParser();
        for (String cell : line.cells) {
            Text text = Text.of(cell);
            if (!cell.isBlank() && (parser.parse(text, (byte) '.') || parser.parse(text, (byte) ','))) {
                return true;
            }
        }
        return false;
    }
}
