package dev.fanfold.api;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which columns a job reads from its rows. How each file is laid out is found from its head, unless it is set here.
 *
 * <pre>{@code
 * plan.rows(Table.of(List.of("user")).withNumbers(List.of("bytes")))
 * }</pre>
 *
 * <p>A column is named as in the header, in any letter case; by its number from 1 in a file without a header; and by a
 * path such as {@code client.country} in JSON Lines and Parquet. {@code lower(name)}, {@code length(name)}, and
 * {@code year}, {@code month}, {@code day} and {@code hour} of a time give a function of a column.
 *
 * @param columns those that {@link Row#get} gives as text
 * @param numbers those that {@link Row#number} gives; a row with other text in one is a bad record
 * @param delimiter what separates the fields of CSV, or null to find it
 * @param header whether CSV and TSV files name their columns
 * @param sparse whether a file may lack a column altogether, which is otherwise taken for a misspelling
 * @param escape what comes before a quote inside a quoted value, or null to find it
 * @param headerLine the header's line, counted from 1, or 0 to find it
 * @param rowNames whether rows may start with a field that the header leaves out, as R writes them
 * @param ragged whether a row may lack fields, which are then empty, or have more than the header
 * @param nulls texts that stand for no value among the numbers, beside the usual ones such as {@code NA}
 * @param skipped the kinds of row to pass over wherever they may be meant
 * @param kept the kinds of row to read as data
 */
public record Table(
        List<String> columns,
        List<String> numbers,
        Format format,
        @Nullable Character delimiter,
        DecimalMark decimalMark,
        boolean header,
        boolean sparse,
        Quote quote,
        @Nullable Character escape,
        int headerLine,
        boolean rowNames,
        boolean ragged,
        List<String> nulls,
        Set<Extra> skipped,
        Set<Extra> kept) {
    /** The kind of file. */
    public enum Format {
        AUTO,
        CSV,
        TSV,
        JSONL,
        PARQUET
    }

    /** What starts the decimals of a number. The other of the two marks may group its thousands. */
    public enum DecimalMark {
        AUTO,
        COMMA,
        POINT
    }

    /** What wraps a value of CSV or TSV. */
    public enum Quote {
        AUTO,
        DOUBLE,
        NONE
    }

    /** A kind of row that may not be data. If it is neither skipped nor kept, a row that could be either is refused. */
    public enum Extra {
        COMMENTS,
        HEADERS,
        TOTALS,
        /** Rows of only separators, which are passed over unless they are kept. */
        BLANKS
    }

    public Table {
        columns = List.copyOf(columns);
        numbers = List.copyOf(numbers);
        nulls = List.copyOf(nulls);
        skipped = Set.copyOf(skipped);
        kept = Set.copyOf(kept);
        if (delimiter != null && (delimiter > 0x7F || "\"\r\n".indexOf(delimiter) >= 0)) {
            throw new UsageException("The delimiter must be an ASCII character other than a quote or a line break.");
        }
        if (escape != null && (escape > 0x7E || escape <= ' ' || escape.equals(delimiter))) {
            throw new UsageException("The escape must be a visible ASCII character other than the delimiter.");
        }
        if (escape != null && quote == Quote.NONE) {
            throw new UsageException("--escape works inside quotes, so it cannot go with --quote none.");
        }
        if (headerLine < 0) {
            throw new UsageException("Lines are counted from 1, so the header cannot be on line " + headerLine + ".");
        }
        if (!header && (headerLine > 0 || rowNames)) {
            throw new UsageException(
                    "--header-line and --row-names need a header, so they cannot go with --no-header.");
        }
        if (!Collections.disjoint(skipped, kept)) {
            throw new UsageException("--skip and --keep name the same kind of row.");
        }
    }

    /** Leaves all else to be found from each file. */
    public Table(
            List<String> columns,
            List<String> numbers,
            Format format,
            @Nullable Character delimiter,
            DecimalMark decimalMark,
            boolean header,
            boolean sparse) {
        this(
                columns,
                numbers,
                format,
                delimiter,
                decimalMark,
                header,
                sparse,
                Quote.AUTO,
                null,
                0,
                false,
                false,
                List.of(),
                Set.of(),
                Set.of());
    }

    public static Table of(List<String> columns) {
        return new Table(columns, List.of(), Format.AUTO, null, DecimalMark.AUTO, true, false);
    }

    public Table withColumns(List<String> columns) {
        Draft draft = new Draft();
        draft.columns = columns;
        return draft.table();
    }

    public Table withNumbers(List<String> numbers) {
        Draft draft = new Draft();
        draft.numbers = numbers;
        return draft.table();
    }

    public Table withFormat(Format format) {
        Draft draft = new Draft();
        draft.format = format;
        return draft.table();
    }

    public Table withDelimiter(@Nullable Character delimiter) {
        Draft draft = new Draft();
        draft.delimiter = delimiter;
        return draft.table();
    }

    public Table withDecimalMark(DecimalMark decimalMark) {
        Draft draft = new Draft();
        draft.decimalMark = decimalMark;
        return draft.table();
    }

    public Table withHeader(boolean header) {
        Draft draft = new Draft();
        draft.header = header;
        return draft.table();
    }

    public Table withSparse(boolean sparse) {
        Draft draft = new Draft();
        draft.sparse = sparse;
        return draft.table();
    }

    public Table withQuote(Quote quote) {
        Draft draft = new Draft();
        draft.quote = quote;
        return draft.table();
    }

    public Table withEscape(@Nullable Character escape) {
        Draft draft = new Draft();
        draft.escape = escape;
        return draft.table();
    }

    public Table withHeaderLine(int headerLine) {
        Draft draft = new Draft();
        draft.headerLine = headerLine;
        return draft.table();
    }

    public Table withRowNames(boolean rowNames) {
        Draft draft = new Draft();
        draft.rowNames = rowNames;
        return draft.table();
    }

    public Table withRagged(boolean ragged) {
        Draft draft = new Draft();
        draft.ragged = ragged;
        return draft.table();
    }

    public Table withNulls(List<String> nulls) {
        Draft draft = new Draft();
        draft.nulls = nulls;
        return draft.table();
    }

    public Table withSkipped(Set<Extra> skipped) {
        Draft draft = new Draft();
        draft.skipped = skipped;
        return draft.table();
    }

    public Table withKept(Set<Extra> kept) {
        Draft draft = new Draft();
        draft.kept = kept;
        return draft.table();
    }

    /** A copy to change. */
    private final class Draft {
        List<String> columns = Table.this.columns;
        List<String> numbers = Table.this.numbers;
        Format format = Table.this.format;

        @Nullable
        Character delimiter = Table.this.delimiter;

        DecimalMark decimalMark = Table.this.decimalMark;
        boolean header = Table.this.header;
        boolean sparse = Table.this.sparse;
        Quote quote = Table.this.quote;

        @Nullable
        Character escape = Table.this.escape;

        int headerLine = Table.this.headerLine;
        boolean rowNames = Table.this.rowNames;
        boolean ragged = Table.this.ragged;
        List<String> nulls = Table.this.nulls;
        Set<Extra> skipped = Table.this.skipped;
        Set<Extra> kept = Table.this.kept;

        Table table() {
            return new Table(
                    columns,
                    numbers,
                    format,
                    delimiter,
                    decimalMark,
                    header,
                    sparse,
                    quote,
                    escape,
                    headerLine,
                    rowNames,
                    ragged,
                    nulls,
                    skipped,
                    kept);
        }
    }
}
