package dev.fanfold.engine.table;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.engine.input.Source;
import dev.fanfold.engine.table.HeadRows.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's delimiter and header, and the wanted columns in it. */
final class LayoutFinder {
    /** Of delimiters that fit equally well, the one that is rarer in values comes first. */
    private static final byte[] DELIMITERS = {'\t', ';', ',', '|'};

    private final Table table;
    private final List<String> wanted;
    private final CsvScanner scanner;

    LayoutFinder(Table table, List<String> wanted, CsvScanner scanner) {
        this.table = table;
        this.wanted = wanted;
        this.scanner = scanner;
    }

    /** Returns the layout, or null for a file with nothing but blank rows. */
    @Nullable
    CsvLayout find(Source source, Head head) throws IOException {
        List<HeadRows> readings = new ArrayList<>();
        for (byte delimiter : delimiters(head)) {
            HeadRows rows =
                    new HeadRows(source, head, new Dialect(delimiter, table.header() && delimiter != ' '), scanner);
            if (!rows.lines().isEmpty()) {
                readings.add(rows);
            } else if (head.isWhole() && scanner.unclosedOffset() < 0) {
                return null;
            }
        }
        if (readings.isEmpty()) {
            throw Messages.failure(source, "the file starts with no whole row. Look for a quote that is never closed.");
        }
        return table.header() ? withHeader(source, head, readings) : withoutHeader(source, readings);
    }

    private List<Byte> delimiters(Head head) {
        Character given = table.delimiter();
        if (given != null || table.format() == Table.Format.TSV) {
            return List.of((byte) (given != null ? given : '\t'));
        }
        List<Byte> present = new ArrayList<>();
        for (byte delimiter : DELIMITERS) {
            if (head.contains(delimiter)) {
                present.add(delimiter);
            }
        }
        // One that does not occur reads the file as a single column, such as one of numbers with decimal commas.
        if (!head.contains((byte) ',')) {
            present.add((byte) ',');
        } else if (!head.contains((byte) ';')) {
            present.add((byte) ';');
        }
        return present;
    }

    private CsvLayout withHeader(Source source, Head head, List<HeadRows> readings) {
        Candidate best = bestHeader(readings, wanted);
        if (best == null) {
            // Each reading's first row is a candidate, if no names are asked of it.
            best = Objects.requireNonNull(bestHeader(readings, List.of()));
        }
        Line header = best.rows.lines().get(best.row);
        if (header.flaw() != null) {
            throw Messages.failure(source, header.offset(), header.flaw());
        }
        if (wanted.isEmpty() && best.rows.mayBeTitle(best.row)) {
            throw Messages.failure(
                    source,
                    header.offset(),
                    "this may be the header, or a title above it. Remove it if it is a title, or name a column.");
        }
        List<Integer> fields = new ArrayList<>();
        for (String name : wanted) {
            List<Integer> places = ColumnNames.find(name, header.cells());
            if (places.size() != 1) {
                throw unknownColumn(source, name, places.size(), header);
            }
            fields.add(places.get(0));
        }
        byte delimiter = best.rows.delimiter();
        Dialect dialect = new Dialect(delimiter, header.padded() && delimiter != ' ');
        long firstRow = Math.min(source.end(), header.endOffset() + 1);
        Text written = header.filled() > 1
                ? head.copy(header.offset() - source.start(), header.endOffset() - source.start())
                : new Text();
        return new CsvLayout(
                dialect, written, firstRow, header.width(), header.cells().size(), fields);
    }

    private record Candidate(HeadRows rows, int row, int score) {}

    private static @Nullable Candidate bestHeader(List<HeadRows> readings, List<String> names) {
        Candidate best = null;
        for (HeadRows rows : readings) {
            for (int row = 0; row < rows.lines().size(); row++) {
                int score = rows.score(row);
                if ((best == null || score > best.score)
                        && hasAll(names, rows.lines().get(row))
                        && rows.hasOnlyTitlesAbove(row)) {
                    best = new Candidate(rows, row, score);
                }
            }
        }
        return best;
    }

    private static boolean hasAll(List<String> names, Line line) {
        for (String name : names) {
            if (ColumnNames.find(name, line.cells()).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private static BadInputException unknownColumn(Source source, String name, int matches, Line header) {
        String problem = matches == 0 ? "there is no column " : matches + " columns are called ";
        String hint = "";
        if (matches > 1 || columnNumber(name) > 0) {
            hint = " Columns go by number in a file that is read with --no-header.";
        } else if (header.cells().size() == 1) {
            hint = " If that is several, name what separates them with --delimiter.";
        }
        return Messages.failure(
                source,
                problem + Messages.quote(name) + ". The columns are "
                        + Messages.list(header.cells().subList(0, header.width())) + "." + hint);
    }

    /** Takes the delimiter that gives the largest share of rows the same number of fields, if possible several. */
    private CsvLayout withoutHeader(Source source, List<HeadRows> readings) {
        byte delimiter = 0;
        int width = 0;
        double bestScore = 0;
        for (HeadRows rows : readings) {
            for (Line line : rows.lines()) {
                int agreeing = 0;
                for (Line other : rows.lines()) {
                    agreeing += other.cells().size() == line.cells().size() ? 1 : 0;
                }
                double score = (line.cells().size() > 1 ? 3.0 : 1.0)
                        * agreeing
                        / rows.lines().size();
                if (score > bestScore) {
                    bestScore = score;
                    delimiter = rows.delimiter();
                    width = line.cells().size();
                }
            }
        }
        List<Integer> fields = new ArrayList<>();
        for (String name : wanted) {
            int number = columnNumber(name);
            if (number < 1 || number > width) {
                throw Messages.failure(
                        source,
                        "there is no column " + Messages.quote(name) + ". Without a header, the columns are numbered 1"
                                + " to " + width + ".");
            }
            fields.add(number - 1);
        }
        return new CsvLayout(new Dialect(delimiter, false), new Text(), source.start(), width, width, fields);
    }

    private static int columnNumber(String name) {
        try {
            return Integer.parseInt(name.strip());
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
