package dev.fanfold.table.layout;

import static dev.fanfold.table.csv.Dialect.NONE;
import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's {@link Layout} from its head and a table's options. It does not look at the table's columns. */
public final class Sniffer {
    /** Of delimiters that fit equally well, the one that is rarer in values comes first. */
    private static final byte[] DELIMITERS = {'\t', ';', ',', '|'};

    private final Table table;
    private final Source source;
    private final Head head;
    private final CsvScanner scanner;
    private final long from;

    private Sniffer(Table table, Source source, Head head, CsvScanner scanner) {
        this.table = table;
        this.source = source;
        this.head = head;
        this.scanner = scanner;
        from = head.startOfLine(Math.max(1, table.headerLine()));
    }

    /** Returns null for a file without rows. */
    public static @Nullable Layout sniff(Table table, Source source, Head head, CsvScanner scanner) throws IOException {
        return new Sniffer(table, source, head, scanner).sniff();
    }

    private @Nullable Layout sniff() throws IOException {
        if (table.headerLine() > 1 && head.lineOf(from) < table.headerLine()) {
            throw Messages.failure(source, "it has no line " + table.headerLine() + ", which --header-line names.");
        }
        HeadRows best = null;
        boolean anyDoubt = false;
        for (byte delimiter : delimiters()) {
            HeadRows reading = read(delimiter);
            if (!reading.rows().isEmpty()) {
                best = best == null || reading.score() > best.score() ? reading : best;
                anyDoubt |= reading.isHeaderInDoubt();
            } else if (head.isWhole() && scanner.unclosedOffset() < 0) {
                return null;
            }
        }
        if (best == null) {
            throw Messages.failure(
                    source,
                    "the file starts with no whole row. Look for a quote that is never closed." + Messages.NO_QUOTES);
        }
        HeadRow model = best.model();
        if (!table.header()) {
            int width = model.cells().size();
            Dialect dialect = best.dialect();
            return new Layout(dialect, new Text(), List.of(), from, width, width, Map.of(), false, best.rows());
        }
        return withHeader(best, model, model.cells().size() > 1 ? best.isHeaderInDoubt() : anyDoubt);
    }

    private List<Byte> delimiters() {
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

    /** Reads quotes as RFC 4180 does, unless the head is a sound table only with backslashes or, in TSV, no quotes. */
    private HeadRows read(byte delimiter) throws IOException {
        Character escape = table.escape();
        int quote = table.quote() == Table.Quote.NONE ? NONE : QUOTE;
        HeadRows usual = read(delimiter, quote, escape == null || escape == QUOTE ? NONE : escape);
        if (escape != null || quote == NONE || !head.contains(QUOTE)) {
            return usual;
        }
        if (delimiter != '\\' && head.contains((byte) '\\') && !usual.isSound()) {
            HeadRows escaped = read(delimiter, QUOTE, '\\');
            if (escaped.isSound() && escaped.quotesWrap()) {
                return escaped;
            }
        }
        if (delimiter == '\t' && table.quote() == Table.Quote.AUTO && !usual.quotesWrap()) {
            HeadRows unquoted = read(delimiter, NONE, NONE);
            if (unquoted.isSound() && !unquoted.rows().equals(usual.rows())) {
                return unquoted;
            }
        }
        return usual;
    }

    private HeadRows read(byte delimiter, int quote, int escape) throws IOException {
        Dialect dialect = new Dialect(delimiter, quote, escape, false).withPadding(table.header());
        return new HeadRows(table, dialect, source, head, from, scanner);
    }

    private Layout withHeader(HeadRows reading, HeadRow header, boolean inDoubt) {
        if (header.flaw() != null) {
            throw Messages.failure(source, header.offset(), header.flaw());
        }
        List<String> names = new ArrayList<>(header.cells());
        int unnamed = table.rowNames() && reading.looksNamed() ? 1 : 0;
        if (unnamed > 0) {
            names.add(0, "");
        }
        return new Layout(
                reading.dialect().withPadding(header.spaced()),
                head.copy(header.offset(), header.endOffset()),
                names,
                Math.min(source.end(), head.afterLineEnd(header.endOffset())),
                header.width() + unnamed,
                names.size(),
                head.linesBefore(header.offset()),
                inDoubt,
                reading.rows());
    }
}
