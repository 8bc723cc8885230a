package dev.fanfold.jobs.shuffle;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.jobs.rows.BucketBlocks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.BatchEncoder;
import dev.fanfold.table.plan.WholeRows;
import org.jspecify.annotations.Nullable;

/** Draws each row's rank, and sends the row to the bucket that the rank's first bits name. */
final class Deal implements Mapper<Batch, PairEmitter<Long, Text>> {
    private final Plan plan;
    private final WholeRows rows;
    private final Hasher64 hasher;
    private final Lowest lowest;
    private @Nullable BucketBlocks buckets;

    Deal(Plan plan, WholeRows rows, long seed, long limit) {
        this.plan = plan;
        this.rows = rows;
        hasher = Hashing.komihash5_0(seed);
        lowest = new Lowest(limit);
    }

    @Override
    public void map(Batch batch, PairEmitter<Long, Text> out) {
        if (buckets == null) {
            buckets = new BucketBlocks(Hooks.of(plan).memoryBytes(), (block, bucket) -> out.emit((long) bucket, block));
        }
        BatchEncoder encoder = rows.encoder();
        encoder.start(batch);
        int file = batch.source().file().ordinal();
        for (int row = 0; row < batch.size(); row++) {
            long rank = hasher.hashLongLongToLong(file, batch.offset(row));
            if (lowest.admits(rank >>> 1)) {
                buckets.add((int) (rank >>> (Long.SIZE - BucketBlocks.BITS)), rank, encoder.row(row));
            }
        }
    }

    @Override
    public void finish(PairEmitter<Long, Text> out) {
        if (buckets != null) {
            buckets.flush();
        }
    }
}
