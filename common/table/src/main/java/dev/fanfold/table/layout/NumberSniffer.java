package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.value.Cell;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the decimal mark and the unit of a CSV file's columns. The rows of the head answer for most. Only a column that
 * they leave open makes it read further, so that a file of integers never pays for that.
 */
public final class NumberSniffer {
    public static final int SAMPLE_BYTES = 1 << 20;

    private final Layout layout;
    private final CsvScanner scanner;
    private final NullWords nulls;

    /** Semicolons are what spreadsheets use where the comma is taken. */
    private final NumberStyle undecided;

    private @Nullable List<ColumnSample> samples;

    public NumberSniffer(Layout layout, CsvScanner scanner, NullWords nulls) {
        this.nulls = nulls;
        this.layout = layout;
        this.scanner = scanner;
        undecided = layout.dialect().delimiter() == ';' ? NumberStyle.UNKNOWN : NumberStyle.LIKELY_POINT;
    }

    public int unit(Source source, int field) throws IOException {
        int unit = inHead(field).unit();
        return Math.max(
                NumberParser.NO_UNIT,
                unit != ColumnSample.NO_NUMBER ? unit : further(source, field).unit());
    }

    /**
     * A column that shows no mark has that of the file's other columns of numbers, if they agree with each other and
     * with the delimiter. One that does not may hold something else: lists such as 1,2 or dates such as 15.03.
     */
    public NumberStyle style(Source source, int field) throws IOException {
        ColumnSample own = inHead(field);
        if (own.votes() == 0) {
            own = further(source, field);
        }
        if (own.votes() > 0) {
            return own.style(undecided);
        }
        boolean point = false;
        boolean comma = false;
        for (ColumnSample other : samples(source)) {
            NumberStyle style = other.isNumeric() && other.votes() > 0 ? other.style(undecided) : undecided;
            point |= style == NumberStyle.POINT;
            comma |= style == NumberStyle.COMMA;
        }
        int delimiter = layout.dialect().delimiter();
        if ((point && delimiter == ';') || (comma && delimiter == ',')) {
            return NumberStyle.UNKNOWN;
        }
        if (point == comma) {
            return point ? NumberStyle.UNKNOWN : undecided;
        }
        return point ? NumberStyle.POINT : NumberStyle.COMMA;
    }

    /** Returns whether a column's first values are all numbers. */
    public boolean isNumeric(Source source, int field) throws IOException {
        ColumnSample head = inHead(field);
        return head.isNumeric() && (head.unit() != ColumnSample.NO_NUMBER || staysNumeric(source, field));
    }

    /** Returns the mark of the file as a whole, by its head alone. */
    public byte likelyMark() {
        boolean point = false;
        for (int field = 0; field < layout.maxFields() && layout.dialect().delimiter() != ','; field++) {
            ColumnSample column = inHead(field);
            if (column.isNumeric() && column.votes() > 0 && column.style(undecided) == NumberStyle.COMMA) {
                return ',';
            }
            point |= column.isNumeric() && column.votes() > 0;
        }
        return (byte) (point || undecided != NumberStyle.UNKNOWN ? '.' : ',');
    }

    private boolean staysNumeric(Source source, int field) throws IOException {
        List<ColumnSample> all = samples(source);
        return field >= all.size() || all.get(field).isNumeric();
    }

    private ColumnSample inHead(int field) {
        ColumnSample sample = new ColumnSample();
        for (HeadRow row : layout.firstRows()) {
            if (field < row.cells().size()
                    && !nulls.contains(Text.of(row.cells().get(field)))) {
                sample.add(Text.of(row.cells().get(field)));
            }
        }
        return sample;
    }

    /** A column with text in it says nothing of the others, so it is read only when it is asked about itself. */
    private ColumnSample further(Source source, int field) throws IOException {
        List<ColumnSample> all = samples(source);
        if (field >= all.size()) {
            return new ColumnSample();
        }
        return all.get(field).isNumeric()
                ? all.get(field)
                : readSamples(source, field).get(field);
    }

    private List<ColumnSample> samples(Source source) throws IOException {
        if (samples == null) {
            samples = readSamples(source, -1);
        }
        return samples;
    }

    /** Reads each column up to its first text, and one field to the sample's end. */
    private List<ColumnSample> readSamples(Source source, int wholeField) throws IOException {
        List<ColumnSample> all = new ArrayList<>();
        Cell cell = new Cell();
        try (InputStream in = source.open(layout.firstRow(), source.end())) {
            scanner.start(source, in, layout.firstRow(), layout.dialect(), layout.maxFields());
            while (scanner.next() && scanner.offset() < layout.firstRow() + SAMPLE_BYTES) {
                boolean data = !scanner.is(layout.header());
                for (int field = 0; data && field < scanner.fieldCount(); field++) {
                    if (field == all.size()) {
                        all.add(new ColumnSample());
                    }
                    if (wholeField < 0 ? all.get(field).isNumeric() : field == wholeField) {
                        scanner.read(field, cell);
                        if (!nulls.contains(cell.text())) {
                            all.get(field).add(cell.text());
                        }
                    }
                }
            }
        }
        return all;
    }
}
