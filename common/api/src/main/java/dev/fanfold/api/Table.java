package dev.fanfold.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which columns a job reads from its rows. How each file is laid out is found from its head, unless it is set here.
 *
 * <pre>{@code
 * plan.rows(Table.of(List.of("user")).withNumbers(List.of("bytes")))
 * }</pre>
 *
 * <p>A column is named as in the header, in any letter case; by its number from 1 in a file without a header; and by a
 * path such as {@code client.country} in JSON Lines.
 *
 * @param columns those that {@link Row#get} gives as text
 * @param numbers those that {@link Row#number} gives; a row with other text in one is a bad record
 * @param delimiter what separates the fields of CSV, or null to find it
 * @param header whether CSV and TSV files name their columns
 * @param sparse whether a JSON Lines file may lack a field in all its rows, which is otherwise taken for a misspelling
 */
public record Table(
        List<String> columns,
        List<String> numbers,
        Format format,
        @Nullable Character delimiter,
        DecimalMark decimalMark,
        boolean header,
        boolean sparse) {
    /** The kind of file. */
    public enum Format {
        AUTO,
        CSV,
        TSV,
        JSONL
    }

    /** What starts the decimals of a number. The other of the two marks may group its thousands. */
    public enum DecimalMark {
        AUTO,
        COMMA,
        POINT
    }

    public Table {
        columns = List.copyOf(columns);
        numbers = List.copyOf(numbers);
        if (delimiter != null && (delimiter > 0x7F || "\"\r\n".indexOf(delimiter) >= 0)) {
            throw new UsageException("The delimiter must be an ASCII character other than a quote or a line break.");
        }
    }

    public static Table of(List<String> columns) {
        return new Table(columns, List.of(), Format.AUTO, null, DecimalMark.AUTO, true, false);
    }

    public Table withNumbers(List<String> numbers) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }

    public Table withFormat(Format format) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }

    public Table withDelimiter(@Nullable Character delimiter) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }

    public Table withDecimalMark(DecimalMark decimalMark) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }

    public Table withHeader(boolean header) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }

    public Table withSparse(boolean sparse) {
        return new Table(columns, numbers, format, delimiter, decimalMark, header, sparse);
    }
}
