package dev.fanfold.engine.table;

import dev.fanfold.engine.input.Source;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/**
 * Finds the row of totals that a spreadsheet may end with, which would count every row twice. Only a last row whose
 * first field says so, and that does hold the sum of a column, is taken for one.
 */
final class TotalsRow {
    private static final List<String> LABELS = List.of("total", "totals", "grand total");
    private static final long FOUR_LETTERS = 0xDFDFDFDFL;
    private static final long TOTA = 0x41544F54L;
    private static final long GRAN = 0x4E415247L;

    /** The most rows that a spreadsheet has, which bounds the search. */
    private static final int MAX_ROWS = 1 << 20;

    /** How far rounding may have moved a total, as a part of it. */
    private static final double TOLERANCE = 1e-4;

    private static final long NOT_SEARCHED = -2;
    private static final long NONE = -1;

    private final CsvLayout layout;
    private final CsvScanner scanner;
    private final NumberParser parser = new NumberParser();
    private final Cell cell = new Cell();
    private long offset = NOT_SEARCHED;

    TotalsRow(CsvLayout layout, CsvScanner scanner) {
        this.layout = layout;
        this.scanner = scanner;
    }

    /** Returns whether a row starts as a label does. It is cheap enough for every row. */
    static boolean mayStartWith(long firstBytes) {
        long letters = ((byte) firstBytes == Dialect.QUOTE ? firstBytes >>> Byte.SIZE : firstBytes) & FOUR_LETTERS;
        return letters == TOTA || letters == GRAN;
    }

    /** Reads the file at the first call. */
    boolean isAt(Source source, long rowOffset) throws IOException {
        if (offset == NOT_SEARCHED) {
            long last = findLabelledLastRow(source);
            offset = last != NONE && holdsASum(source, last) ? last : NONE;
        }
        return offset == rowOffset;
    }

    private long findLabelledLastRow(Source source) throws IOException {
        try (InputStream in = source.open(layout.firstRow(), source.end())) {
            scanner.start(source, in, layout.firstRow(), layout.dialect());
            for (int row = 0; row < MAX_ROWS && scanner.next(); row++) {
                if (mayStartWith(scanner.firstBytes()) && hasLabel()) {
                    long labelled = scanner.offset();
                    return row < 2 || scanner.next() ? NONE : labelled;
                }
            }
        }
        return NONE;
    }

    private boolean hasLabel() {
        scanner.read(0, cell);
        return LABELS.contains(cell.text().toString().replace(':', ' ').strip().toLowerCase(Locale.ROOT));
    }

    /** Tries each column under both decimal marks. */
    private boolean holdsASum(Source source, long last) throws IOException {
        double[] sums = new double[2 * layout.maxFields()];
        try (InputStream in = source.open(layout.firstRow(), source.end())) {
            scanner.start(source, in, layout.firstRow(), layout.dialect());
            while (scanner.next()) {
                for (int i = 0; i < Math.min(sums.length, 2 * scanner.fieldCount()); i++) {
                    double value = number(i / 2, (byte) (i % 2 == 0 ? '.' : ','));
                    if (scanner.offset() == last && Math.abs(sums[i] - value) < TOLERANCE * Math.abs(value)) {
                        return true;
                    }
                    sums[i] += value;
                }
            }
        }
        return false;
    }

    private double number(int field, byte mark) {
        scanner.read(field, cell);
        BigDecimal number = parser.parse(cell.text(), mark) ? parser.number() : null;
        return number == null ? 0 : number.doubleValue();
    }
}
