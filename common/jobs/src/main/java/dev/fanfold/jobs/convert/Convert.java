package dev.fanfold.jobs.convert;

import static dev.fanfold.jobs.rows.RowOptions.GUARD_FORMULAS;
import static dev.fanfold.jobs.rows.RowOptions.OUTPUT_FORMAT;
import static dev.fanfold.jobs.rows.RowOptions.PARTITION_BY;
import static dev.fanfold.jobs.rows.RowOptions.SELECT;
import static dev.fanfold.jobs.rows.RowOptions.WHERE;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.plan.WholeRows;
import java.util.List;

/** Writes a table's rows again in input order: fewer of them, other columns, another format, or in partitions. */
public final class Convert implements Job {
    public static JobDescription describe() {
        return JobDescription.of(
                        "convert", "Filter a table's rows, pick its columns, or change its format.", Convert::new)
                .options(WHERE, SELECT, OUTPUT_FORMAT, PARTITION_BY, GUARD_FORMULAS)
                .group(ReadingOptions.GROUP)
                .checkedBy(arguments -> RowOptions.query(arguments, List.of()))
                .examples(
                        "logs --where 'status>=500' --select ts,url",
                        "logs --output-format parquet --partition-by country -o by-country")
                .build();
    }

    @Override
    public void define(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        WholeRows rows =
                new WholeRows(plan, RowOptions.query(arguments, List.of()), RowOptions.output(arguments), false);
        rows.write(rows.input().batches(), (batch, writer) -> rows.encoder().write(batch, writer));
    }
}
