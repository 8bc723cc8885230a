package dev.fanfold.jobs.groupby;

import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.write.OutputFormat;

/** The description of {@link GroupBy}. */
public final class GroupByOptions {
    static final Option<String> BY = Option.columns(
            "--by COL,...", "The columns that make a group; a.b is a nested field, and day(ts) a function.");
    static final Option<Boolean> COUNT =
            Option.flag("--count", "Count each group's rows. With --by and no other figure, this is the default.");
    static final Option<String> SUM = measure("--sum COL", "Add up a column exactly.");
    static final Option<String> MIN = measure("--min COL", "Take a column's least value.");
    static final Option<String> MAX = measure("--max COL", "Take a column's greatest value.");
    static final Option<String> MEAN = measure("--mean COL", "Average a column.");
    static final Option<String> DISTINCT = measure("--distinct COL", "Count a column's different values.");
    static final Option<Percentile> MEDIAN = Option.parsed(
                    "--median COL", Percentile::median, "Take a column's exact median.")
            .repeated();
    static final Option<Percentile> PERCENTILE = Option.parsed(
                    "--percentile P:COL", Percentile::parse, "Take an exact percentile, as in 95:ms.")
            .repeated();
    static final Option<Long> TOP = Option.count(
            "--top N",
            1,
            "Keep only the N groups whose first figure is largest: the count if there is one, or else the first of sum, min, max, mean, distinct, median and percentile.");
    static final Option<OutputFormat> OUTPUT_FORMAT = Option.choice(
                    "--output-format FORMAT", OutputFormat.values(), "The result's format.")
            .orElse(OutputFormat.CSV);
    static final Option<Boolean> RAW_KEYS = Option.flag(
                    "--raw-keys", "Do not guard keys that a spreadsheet would run as formulas.")
            .rare();

    private GroupByOptions() {}

    public static JobDescription describe() {
        return JobDescription.of("groupby", "Group a table's rows, and aggregate their columns.", GroupBy::new)
                .options(BY, COUNT, SUM, MIN, MAX, MEAN, DISTINCT, MEDIAN, PERCENTILE, TOP)
                .options(RowOptions.WHERE, OUTPUT_FORMAT, RowOptions.PARTITION_BY, RAW_KEYS)
                .group(ReadingOptions.GROUP)
                .checkedBy(Grouping::new)
                .examples(
                        "--by user --count --sum bytes events.csv",
                        "--by 'hour(ts)' --where 'url~^/api/' --median ms --percentile 95:ms logs")
                .build();
    }

    private static Option<String> measure(String declaration, String help) {
        return Option.column(declaration, help).repeated();
    }
}
