package dev.fanfold.jobs.stream;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.CommandOptions;
import dev.fanfold.jobs.keys.KeySpec;
import java.util.List;
import java.util.Objects;

/** The description of {@link Stream}. */
public final class StreamOptions {
    public static final String JOB = "stream";

    static final Option<String> MAPPER =
            Option.command("--mapper CMD", "A shell command that reads input lines and prints key, tab, value.");
    static final Option<String> COMBINER = Option.command(
                    "--combiner CMD", "Shrinks a mapper's sorted output before the shuffle.")
            .rare();
    static final Option<String> REDUCER =
            Option.command("--reducer CMD", "Reads lines sorted by key. Without one the job is map-only.");
    static final Option<Integer> KEY_FIELDS = Option.positive(
                    "--key-fields N", "How many tab-separated fields make the key.")
            .orElse(1)
            .rare();
    static final Option<Integer> PARTITION_FIELDS = Option.positive(
                    "--partition-fields N", "How many of those choose the reducer (all).")
            .rare();
    static final Option<KeySpec> SORT_KEY = Option.parsed(
                    "--sort-key KEY",
                    key -> KeySpec.parse(key, KeySpec.Options.NONE).withinOneFieldByDefault(),
                    "Order by a field of the key, as in 2n or 3r. Repeatable.")
            .repeated()
            .rare();
    static final Option<Boolean> HEADER =
            Option.flag("--header", "Give each mapper its file's first row, and whole CSV rows.");
    static final Option<Boolean> ONE_HEADER =
            Option.flag("--one-header", "Keep just one copy of the header that each mapper prints.");

    static final Option<Boolean> RAW = Option.flag(
                    "--raw", "Add no LF to what the mapper reads, or to what the last command prints.")
            .rare();

    private StreamOptions() {}

    public static JobDescription describe() {
        return JobDescription.of(JOB, "Map and reduce lines with any commands.", Stream::new)
                .options(MAPPER, COMBINER, REDUCER, KEY_FIELDS, PARTITION_FIELDS, SORT_KEY, HEADER, ONE_HEADER, RAW)
                .options(CommandOptions.HADOOP, CommandOptions.ARCHIVE)
                .options(HadoopOptions.all())
                .group(CommandOptions.GROUP)
                .sideFiles()
                .checkedBy(StreamOptions::check)
                .examples(
                        "--mapper 'cut -f 2' --reducer 'uniq -c' logs",
                        "--file map.py --mapper 'python3 map.py' logs -o out")
                .build();
    }

    static int partitionFields(Arguments arguments) {
        return Objects.requireNonNullElse(arguments.find(PARTITION_FIELDS), arguments.get(KEY_FIELDS));
    }

    static int keyFields(Arguments arguments) {
        return arguments.has(KEY_FIELDS) ? arguments.get(KEY_FIELDS) : partitionFields(arguments);
    }

    static void check(Arguments arguments) {
        if (arguments.get(CommandOptions.HADOOP)) {
            return;
        }
        if (!arguments.has(MAPPER) && !arguments.has(REDUCER)) {
            throw new UsageException("The stream job needs --mapper CMD, --reducer CMD or both.");
        }
        if (arguments.has(HEADER) && !arguments.has(MAPPER)) {
            throw new UsageException("--header gives each mapper the file's first row, so it needs --mapper.");
        }
        arguments.refuseBoth(ONE_HEADER, REDUCER);
        arguments.refuseBoth(ONE_HEADER, RAW);
        arguments.refuseBoth(HEADER, RAW);
        for (Option<?> option : List.of(COMBINER, KEY_FIELDS, PARTITION_FIELDS, SORT_KEY)) {
            if (arguments.has(option) && !arguments.has(REDUCER)) {
                throw new UsageException(option + " needs --reducer. To only sort, use --reducer cat.");
            }
        }
        if (partitionFields(arguments) > keyFields(arguments)) {
            throw new UsageException("--partition-fields " + partitionFields(arguments) + " is more than --key-fields "
                    + keyFields(arguments) + ".");
        }
    }
}
