package dev.fanfold.jobs.shuffle;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.rows.ReadingOptions;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.plan.BatchEncoder;
import dev.fanfold.table.plan.WholeRows;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Sorts records by a hash of the seed and their place in the input. The hashes are uniform, so equal ranges of them share
 * the work with no sampling.
 */
public final class Shuffle implements Job {
    private static final Option<Long> SEED =
            Option.count("--seed N", 0, "Decides the order. Without it one is drawn, which the summary gives.");
    private static final Option<Long> DRAWN_SEED = Option.count(
                    "--drawn-seed N", 0, "The seed that was drawn at submission.")
            .with(Option.Trait.INTERNAL);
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
        Long limit = arguments.find(LIMIT);
        Hasher64 hasher = Hashing.komihash5_0(seed);
        Lowest lowest = new Lowest(limit == null ? Long.MAX_VALUE : limit);
        WholeRows rows = new WholeRows(plan, query(arguments), RowOptions.output(arguments), false);
        byte[] keyBytes = new byte[2 * Long.BYTES];
        Text key = new Text().set(keyBytes, 0, Long.BYTES);
        Pairs<Text, Text> drawn = rows.input().batches().map(Codec.TEXT, Codec.TEXT, (batch, out) -> {
            BatchEncoder encoder = rows.encoder();
            encoder.start(batch);
            int file = batch.source().file().ordinal();
            for (int row = 0; row < batch.size(); row++) {
                long rank = hasher.hashLongLongToLong(file, batch.offset(row));
                if (lowest.admits(rank >>> 1)) {
                    Bytes.setLong(keyBytes, 0, Long.reverseBytes(rank));
                    out.emit(key, encoder.row(row));
                }
            }
        });
        drawn = limit != null
                ? drawn.first(limit)
                : drawn.partitionBy((rank, parts) ->
                        KeyHash.scale(Long.reverseBytes(Bytes.getLong(rank.array(), rank.offset())), parts));
        rows.write(drawn.entries(), (pair, writer) -> writer.write(pair.value()));
    }

    private static Query query(Arguments arguments) {
        return RowOptions.query(arguments, List.of())
                .with(new PlainText(RowOptions.plainText(arguments, false, true), RowOptions.encodesLines(arguments)));
    }
}
