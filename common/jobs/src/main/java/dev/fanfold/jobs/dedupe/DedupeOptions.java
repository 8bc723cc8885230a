package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Table;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.jobs.similarity.Sketcher;
import dev.fanfold.table.query.Leeway;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/** The description of {@link Dedupe}. */
public final class DedupeOptions {
    static final String REFERENCE = "against";

    static final Option<String> BY =
            Option.columns("--by COL,...", "Compare these columns, and not whole lines or rows.");
    static final Option<Double> NEAR = Option.parsed(
            "--near T",
            DedupeOptions::threshold,
            "Also drop texts that are this similar to another, from 0.1 to 1. Try 0.8.");
    static final Option<Integer> NGRAM = Option.parsed(
                    "--ngram N",
                    text -> (int) Parsers.wholeNumber(text, 1, Sketcher.MAX_RUN_WORDS),
                    "How many words make one of the runs that --near compares.")
            .orElse(5);
    static final Option<String> AGAINST = Option.input(
            "--" + REFERENCE + " PATH", "Also drop what matches these records, which are not written. Repeatable.");
    static final Option<String> AGAINST_BY = Option.columns(
                    "--against-by COL,...",
                    "The columns to compare in --against, if their names differ. Beside one --by column, each is a text of its own.")
            .rare();
    static final Option<Boolean> LIST =
            Option.flag("--list", "Write a table of the records that would be dropped: id, kept and similarity.");
    static final Option<String> ID =
            Option.column("--id COL", "What names a record in --list. It is the file and line by default.");
    static final Option<Long> SECRET = Option.parsed(
                    "--secret N", Long::parseLong, "The keys of the digests, drawn at submission.")
            .commaSeparated()
            .with(Option.Trait.INTERNAL)
            .with(Option.Trait.DRAWN);

    private DedupeOptions() {}

    public static JobDescription describe() {
        return JobDescription.of("dedupe", "Keep the first of equal or similar lines, rows or documents.", Dedupe::new)
                .options(
                        BY,
                        NEAR,
                        NGRAM,
                        AGAINST,
                        AGAINST_BY,
                        LIST,
                        ID,
                        SECRET,
                        RowOptions.WHERE,
                        RowOptions.SELECT,
                        RowOptions.OUTPUT_FORMAT,
                        RowOptions.PARTITION_BY,
                        RowOptions.GUARD_FORMULAS,
                        RowOptions.LINES)
                .group(ReadingOptions.GROUP)
                .checkedBy(DedupeOptions::check)
                .completedBy(draft -> {
                    if (draft.arguments().all(SECRET).size() != 2) {
                        SecureRandom random = new SecureRandom();
                        draft.set(SECRET, random.nextLong() + "," + random.nextLong());
                    }
                })
                .examples(
                        "urls.txt",
                        "--by text --near 0.8 corpus -o clean --compress zstd",
                        "--by text --near 0.8 --against benchmarks corpus -o train",
                        "--by text --near 0.8 --list --id id corpus")
                .build();
    }

    static List<String> by(Arguments arguments) {
        return RowOptions.distinct(arguments.all(BY));
    }

    /** The columns are those to compare, and then that of the id. */
    static Query query(Arguments arguments) {
        List<String> columns = new ArrayList<>(by(arguments));
        columns.addAll(arguments.all(ID));
        boolean onlyCompares = !RowOptions.writesNamedColumns(arguments);
        boolean copies = onlyCompares
                && !arguments.has(NEAR)
                && (arguments.has(LIST) || !arguments.has(RowOptions.OUTPUT_FORMAT));
        return RowOptions.query(arguments, columns)
                .with(Leeway.of(RowOptions.plainText(arguments, columns), copies, onlyCompares));
    }

    /**
     * As {@link #query}, with no conditions and an optional id. Where a record is one text, each of the reference's columns is a record
     * of its own, and a file needs only one of them.
     */
    static Query referenceQuery(Arguments arguments) {
        boolean named = arguments.has(AGAINST_BY);
        List<String> by = named ? RowOptions.distinct(arguments.all(AGAINST_BY)) : by(arguments);
        boolean alternatives = by(arguments).size() <= 1 || (named && arguments.has(NEAR));
        Query main = query(arguments);
        Leeway usual = main.leeway();
        boolean asMain = by.isEmpty() || (!named && usual.lines() != PlainText.NONE);
        Leeway leeway = new Leeway(
                asMain ? usual.lines() : alternatives ? PlainText.TXT : PlainText.NONE,
                usual.invalidLines(),
                true,
                alternatives ? by : List.of(),
                arguments.all(ID),
                " Name the reference's columns with --against-by, or if it is a list of values end its name in .txt.");
        Table table = main.table().withColumns(alternatives ? List.of() : by).withSparse(false);
        return new Query(table, List.of(), by.isEmpty() ? main.select() : List.of(), by.isEmpty(), leeway);
    }

    private static void check(Arguments arguments) {
        requireWith(arguments, NGRAM, NEAR);
        requireWith(arguments, ID, LIST);
        requireWith(arguments, AGAINST_BY, AGAINST);
        arguments.refuseBoth(LIST, RowOptions.PARTITION_BY);
        if (arguments.has(LIST) && arguments.has(BY)) {
            arguments.refuseBoth(LIST, RowOptions.SELECT);
        }
        int referenceColumns = referenceQuery(arguments).table().columns().size();
        if (referenceColumns > 0 && referenceColumns != by(arguments).size()) {
            throw new UsageException(AGAINST_BY + " takes one column for each of " + BY + ".");
        }
    }

    private static void requireWith(Arguments arguments, Option<?> option, Option<?> needed) {
        if (arguments.has(option) && !arguments.has(needed)) {
            throw new UsageException(option + " has no effect without " + needed + ".");
        }
    }

    private static double threshold(String text) {
        String number = text.strip().replace(',', '.');
        double threshold = number.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(number) : 0;
        if (threshold < 0.1 || threshold > 1) {
            throw Parsers.refused(text, "a similarity from 0.1 to 1, such as 0.8");
        }
        return threshold;
    }
}
