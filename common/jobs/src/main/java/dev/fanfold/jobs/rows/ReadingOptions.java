package dev.fanfold.jobs.rows;

import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.OptionGroup;
import java.util.Objects;
import java.util.Set;

/** The options with which every table job says how its input is laid out. */
public final class ReadingOptions {
    private static final Option<Table.Format> FORMAT = Option.choice(
                    "--format FORMAT", Table.Format.values(), "The input's format.")
            .orElse(Table.Format.AUTO);
    private static final Option<Character> DELIMITER =
            Option.character("--delimiter CHAR", "What separates the input's columns (detected). A tab is \\t.");
    private static final Option<Table.DecimalMark> DECIMAL = Option.choice(
                    "--decimal MARK", Table.DecimalMark.values(), "The input's decimal mark.")
            .orElse(Table.DecimalMark.AUTO);
    private static final Option<Table.Quote> QUOTE = Option.choice(
                    "--quote KIND", Table.Quote.values(), "What wraps the input's values.")
            .orElse(Table.Quote.AUTO);
    private static final Option<Character> ESCAPE =
            Option.character("--escape CHAR", "What comes before a quote inside a quoted value (detected).");
    private static final Option<Integer> HEADER_LINE =
            Option.positive("--header-line N", "The line that names the columns (detected).");
    private static final Option<Boolean> NO_HEADER =
            Option.flag("--no-header", "The input has no header; columns go by number.");
    private static final Option<Boolean> ROW_NAMES =
            Option.flag("--row-names", "Rows start with a field that the header leaves out, as R writes.");
    private static final Option<Boolean> RAGGED =
            Option.flag("--ragged", "Allow rows of any length; missing fields are empty.");
    private static final Option<String> NULL = Option.text(
                    "--null TEXT", "A text that means no value in a column of numbers, as NA does.")
            .repeated();
    private static final Option<Table.Extra> SKIP = Option.choice(
                    "--skip KIND,...",
                    Table.Extra.values(),
                    "Pass over all rows of these kinds. Headers are repeated ones.")
            .commaSeparated();
    private static final Option<Table.Extra> KEEP = Option.choice(
                    "--keep KIND,...", Table.Extra.values(), "Read these kinds of row as data.")
            .commaSeparated();
    private static final Option<Boolean> SPARSE = Option.flag("--sparse", "Allow a file to lack a column altogether.");

    public static final OptionGroup GROUP = OptionGroup.of(
            "Reading tables",
            FORMAT,
            DELIMITER,
            DECIMAL,
            QUOTE,
            ESCAPE,
            HEADER_LINE,
            NO_HEADER,
            ROW_NAMES,
            RAGGED,
            NULL,
            SKIP,
            KEEP,
            SPARSE);

    private ReadingOptions() {}

    /** Returns a table that is read as the options say. */
    public static Table applyTo(Table table, Arguments arguments) {
        return table.withFormat(arguments.get(FORMAT))
                .withDelimiter(arguments.find(DELIMITER))
                .withDecimalMark(arguments.get(DECIMAL))
                .withHeader(!arguments.get(NO_HEADER))
                .withSparse(arguments.get(SPARSE))
                .withQuote(arguments.get(QUOTE))
                .withEscape(arguments.find(ESCAPE))
                .withHeaderLine(Objects.requireNonNullElse(arguments.find(HEADER_LINE), 0))
                .withRowNames(arguments.get(ROW_NAMES))
                .withRagged(arguments.get(RAGGED))
                .withNulls(arguments.all(NULL))
                .withSkipped(Set.copyOf(arguments.all(SKIP)))
                .withKept(Set.copyOf(arguments.all(KEEP)));
    }
}
