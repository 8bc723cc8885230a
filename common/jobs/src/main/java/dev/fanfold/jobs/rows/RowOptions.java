package dev.fanfold.jobs.rows;

import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.grep.Patterns;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.query.Condition;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.write.OutputFormat;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** The options with which table jobs choose rows and columns, and say how they are written. */
public final class RowOptions {
    public static final Option<Condition> WHERE = Option.parsed(
                    "--where 'COL OP VALUE'",
                    RowOptions::condition,
                    "Keep the rows that pass; OP is = != < <= > >= ~ or !~. If it is repeated, all must hold.")
            .repeated();
    public static final Option<String> SELECT =
            Option.columns("--select COL,...", "Write only these columns, in this order.");
    public static final Option<OutputFormat> OUTPUT_FORMAT = Option.choice(
            "--output-format FORMAT", OutputFormat.values(), "The result's format. It is the input's by default.");
    public static final Option<String> PARTITION_BY =
            Option.columns("--partition-by COL,...", "Write a COL=value folder for each value.");
    public static final Option<Boolean> GUARD_FORMULAS = Option.flag(
                    "--guard-formulas", "In CSV and TSV, put a ' before each text that a spreadsheet would run.")
            .rare();

    public static final Option<Boolean> LINES = Option.flag(
                    "--lines", "Read each file as plain lines, whatever its name. Their column is called line.")
            .rare();

    private RowOptions() {}

    /** Returns the query of a job that writes whole rows, or those columns that are selected. */
    public static Query query(Arguments arguments, List<String> keys) {
        List<String> select = distinct(arguments.all(SELECT));
        return new Query(
                ReadingOptions.applyTo(Table.of(keys), arguments), arguments.all(WHERE), select, select.isEmpty());
    }

    public static OutputChoice output(Arguments arguments) {
        return new OutputChoice(
                arguments.find(OUTPUT_FORMAT), distinct(arguments.all(PARTITION_BY)), arguments.get(GUARD_FORMULAS));
    }

    /**
     * Returns which files a job that also takes plain lines reads so. An option that is only for tables makes every file one.
     *
     * @param columns those that the job's own options name
     */
    public static PlainText plainText(Arguments arguments, List<String> columns) {
        List<String> named = new ArrayList<>(columns);
        named.addAll(arguments.all(SELECT));
        named.addAll(arguments.all(PARTITION_BY));
        arguments.all(WHERE).forEach(condition -> named.add(condition.column()));
        boolean tables = false;
        for (String column : named) {
            tables |= !ColumnFunction.innermost(column).equals(PlainText.COLUMN);
        }
        for (Option<?> option : ReadingOptions.GROUP.options()) {
            arguments.refuseBoth(LINES, option);
            tables |= arguments.has(option);
        }
        return arguments.has(LINES) ? PlainText.ALL : tables ? PlainText.NONE : PlainText.UNLESS_TABLE;
    }

    /** Returns whether columns that options name are written, and not only compared. */
    public static boolean writesNamedColumns(Arguments arguments) {
        return arguments.has(SELECT) || arguments.has(PARTITION_BY);
    }

    public static List<String> distinct(List<String> names) {
        return List.copyOf(new LinkedHashSet<>(names));
    }

    private static Condition condition(String text) {
        return Condition.parse(text, Patterns::compile);
    }
}
