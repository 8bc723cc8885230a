package dev.fanfold.jobs.shuffle;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Group;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.rows.BucketBlocks;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.plan.WholeRows;
import dev.fanfold.table.query.Leeway;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.write.TableWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Sorts records by a hash of the seed and their place in the input. The hashes are uniform, so the maps need only deal the records into equal ranges of them, and each range is sorted while the last one is written.
 */
public final class Shuffle implements Job {
    private static final Option<Long> SEED =
            Option.count("--seed N", 0, "Decides the order. Without it one is drawn, which the summary gives.");
    private static final Option<Long> DRAWN_SEED = Option.count(
                    "--drawn-seed N", 0, "The seed that was drawn at submission.")
            .with(Option.Trait.INTERNAL)
            .with(Option.Trait.DRAWN);
    private static final Option<Long> LIMIT =
            Option.count("--limit N", 0, "Write only the first N records of that order, which are a sample.");

    /** Keeps a drawn seed short enough to type. */
    private static final long DRAWN_SEEDS = 1_000_000_000_000L;

    public static JobDescription describe() {
        return JobDescription.of("shuffle", "Put lines or rows in a random order, or take a sample.", Shuffle::new)
                .options(
                        SEED,
                        DRAWN_SEED,
                        LIMIT,
                        RowOptions.WHERE,
                        RowOptions.SELECT,
                        RowOptions.OUTPUT_FORMAT,
                        RowOptions.PARTITION_BY,
                        RowOptions.GUARD_FORMULAS,
                        RowOptions.LINES)
                .group(ReadingOptions.GROUP)
                .checkedBy(Shuffle::query)
                .completedBy(draft -> {
                    if (!draft.arguments().has(SEED) && !draft.arguments().has(DRAWN_SEED)) {
                        draft.set(
                                DRAWN_SEED,
                                Long.toString(ThreadLocalRandom.current().nextLong(DRAWN_SEEDS)));
                    }
                })
                .examples("--seed 42 --part-size 256m clean -o shards", "--limit 1000 'logs/*.csv'")
                .build();
    }

    @Override
    public void define(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        long seed = arguments.get(arguments.has(SEED) ? SEED : DRAWN_SEED);
        if (!arguments.has(SEED)) {
            Hooks.of(plan).note("The order is that of --seed " + seed + ".");
        }
        long limit = Objects.requireNonNullElse(arguments.find(LIMIT), Long.MAX_VALUE);
        WholeRows rows = new WholeRows(plan, query(arguments), RowOptions.output(arguments), false);
        Pairs<Long, Text> blocks =
                rows.input().batches().map(Codec.LONG, Codec.TEXT, new Deal(plan, rows, seed, limit));
        blocks = arguments.has(LIMIT)
                ? blocks.first(Long.MAX_VALUE)
                : blocks.partitionBy((bucket, parts) -> (int) (bucket * parts / BucketBlocks.BUCKETS));
        rows.write(blocks.groups(), new Collect(Hooks.of(plan), limit));
    }

    private static Query query(Arguments arguments) {
        boolean copies = !RowOptions.writesNamedColumns(arguments) && !arguments.has(RowOptions.OUTPUT_FORMAT);
        return RowOptions.query(arguments, List.of())
                .with(Leeway.of(RowOptions.plainText(arguments, List.of()), copies, false));
    }

    private static final class Collect implements Mapper<Group<Long, Text>, TableWriter> {
        private final Hooks hooks;
        private long wanted;

        Collect(Hooks hooks, long limit) {
            this.hooks = hooks;
            wanted = limit;
        }

        @Override
        public void map(Group<Long, Text> bucket, TableWriter writer) {
            if (wanted <= 0) {
                return;
            }
            Hooks.Grouper byRank = hooks.newGrouper();
            for (Text block : bucket.values()) {
                BucketBlocks.readRows(block, byRank::put);
            }
            byRank.drain((rank, row) -> {
                if (wanted-- > 0) {
                    writer.write(row);
                }
            });
            byRank.close();
        }
    }
}
