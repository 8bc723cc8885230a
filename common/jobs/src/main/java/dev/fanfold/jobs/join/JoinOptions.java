package dev.fanfold.jobs.join;

import static dev.fanfold.jobs.rows.RowOptions.GUARD_FORMULAS;
import static dev.fanfold.jobs.rows.RowOptions.OUTPUT_FORMAT;
import static dev.fanfold.jobs.rows.RowOptions.PARTITION_BY;
import static dev.fanfold.jobs.rows.RowOptions.WHERE;

import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import java.util.List;

/** The description of {@link Join}. */
public final class JoinOptions {
    enum Kind {
        INNER,
        LEFT,
        ANTI
    }

    /** A column of each side, which must hold the same. */
    record Match(String left, String right) {
        static Match parse(String text) {
            int equals = text.indexOf('=');
            return new Match(
                    Parsers.column(equals < 0 ? text : text.substring(0, equals)),
                    Parsers.column(text.substring(equals + 1)));
        }
    }

    static final Option<Match> ON = Option.parsed(
                    "--on COL,...", Match::parse, "The columns that must be equal; LEFT=RIGHT if their names differ.")
            .commaSeparated()
            .required();
    static final Option<String> WITH =
            Option.input("--with PATH", "The right side. Repeatable.").required();
    static final Option<Kind> KIND = Option.choice(
                    "--kind KIND",
                    Kind.values(),
                    "Which left rows stay. Those with a partner do, all of them, or those without.")
            .orElse(Kind.INNER);

    private JoinOptions() {}

    public static JobDescription describe() {
        return JobDescription.of("join", "Add the columns of another table's matching rows.", Join::new)
                .options(ON, WITH, KIND, WHERE, OUTPUT_FORMAT, PARTITION_BY, GUARD_FORMULAS)
                .group(ReadingOptions.GROUP)
                .checkedBy(arguments -> RowOptions.query(arguments, List.of()))
                .examples("--on pkg=Package --with packages.parquet --kind left access.csv")
                .build();
    }
}
