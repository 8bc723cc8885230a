package dev.fanfold.jobs.sort;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.jobs.keys.KeySpec;
import dev.fanfold.jobs.keys.Separator;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import java.util.List;

/** The description of {@link Sort}. */
public final class SortOptions {
    /** Stays a text, since a key without letters of its own takes those of the flags. */
    static final Option<String> KEY = Option.parsed(
                    "-k --key KEY", SortOptions::key, "Sort by fields, as in 2,2n. Repeat it for further keys.")
            .repeated();

    static final Option<Separator> FIELD_SEPARATOR = Option.parsed(
            "-t --field-separator CHAR",
            SortOptions::separator,
            "What separates fields (the step from non-blank to blank). A tab is \\t.");
    static final Option<Boolean> NUMERIC = Option.flag("-n --numeric-sort", "Compare as numbers.");
    static final Option<Boolean> REVERSE = Option.flag("-r --reverse", "Reverse the order.");
    static final Option<Boolean> UNIQUE =
            Option.flag("-u --unique", "Keep only the first of the lines with equal keys.");
    static final Option<Boolean> STABLE = Option.flag("-s --stable", "Keep lines with equal keys in input order.");
    static final Option<Boolean> IGNORE_BLANKS = Option.flag(
                    "-b --ignore-leading-blanks", "Skip the blanks at the start of a key.")
            .rare();
    static final Option<Boolean> IGNORE_CASE = Option.flag("-f --ignore-case", "Compare ASCII letters as upper case.")
            .rare();

    static final Option<SortColumn> BY = Option.parsed(
                    "--by COL,...", SortColumn::parse, "Sort a table's rows by columns; COL:desc reverses one.")
            .commaSeparated();

    private SortOptions() {}

    public static JobDescription describe() {
        return JobDescription.of("sort", "Sort lines as LC_ALL=C sort does, or a table's rows by columns.", Sort::new)
                .options(KEY, FIELD_SEPARATOR, NUMERIC, REVERSE, UNIQUE, STABLE, IGNORE_BLANKS, IGNORE_CASE, BY)
                .options(rowOptions().toArray(new Option<?>[0]))
                .group(ReadingOptions.GROUP)
                .checkedBy(SortOptions::check)
                .examples("records -o sorted --memory 128m", "-k 2,2nr counts", "--by bytes:desc,user access.csv")
                .build();
    }

    private static List<Option<?>> rowOptions() {
        return List.of(
                RowOptions.WHERE,
                RowOptions.SELECT,
                RowOptions.OUTPUT_FORMAT,
                RowOptions.PARTITION_BY,
                RowOptions.GUARD_FORMULAS);
    }

    /** The options for lines and those for tables do not mix. */
    private static void check(Arguments arguments) {
        if (arguments.has(BY)) {
            for (Option<?> option :
                    List.of(KEY, FIELD_SEPARATOR, NUMERIC, REVERSE, UNIQUE, IGNORE_BLANKS, IGNORE_CASE)) {
                if (arguments.has(option)) {
                    throw new UsageException(
                            option
                                    + " is for lines, and cannot go with --by. There numbers sort by value, COL:desc reverses, and lower(COL) ignores case.");
                }
            }
            RowOptions.query(arguments, List.of());
            return;
        }
        for (List<Option<?>> options : List.of(rowOptions(), ReadingOptions.GROUP.options())) {
            for (Option<?> option : options) {
                if (arguments.has(option)) {
                    throw new UsageException(option + " is for tables. Name the columns to sort by, with --by.");
                }
            }
        }
    }

    private static String key(String text) {
        KeySpec.parse(text, KeySpec.Options.NONE);
        return text;
    }

    private static Separator separator(String text) {
        if (text.equals("\\0")) {
            return new Separator("\0");
        }
        return new Separator(
                text.codePointCount(0, text.length()) == 1 ? text : String.valueOf(Parsers.character(text)));
    }
}
