package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.WholeRows;
import dev.fanfold.table.write.TableWriter;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last pass over the input, which meets the records in the order of the first and writes those that stay. */
final class Keep implements Mapper<Batch, TableWriter> {
    private static final String VALUELESS = "Note: rows dropped as copies of the first that has no value in --by";

    private final Plan plan;
    private final WholeRows rows;
    private final int keyColumns;
    private final Supplier<Cursor<Long, Text>> sent;
    private final Sizes sizes;
    private final boolean[] dropped = new boolean[Places.RANGE];
    private @Nullable Cursor<Long, Text> drops;
    private boolean hasDrops;
    private long place;

    Keep(Plan plan, WholeRows rows, int keyColumns, Supplier<Cursor<Long, Text>> sent) {
        this.plan = plan;
        this.rows = rows;
        this.keyColumns = keyColumns;
        this.sent = sent;
        sizes = new Sizes(plan);
    }

    @Override
    public void map(Batch batch, TableWriter writer) {
        if (drops == null) {
            drops = sent.get();
            hasDrops = drops.next();
            place = Places.first(plan.task().index(), false);
        }
        int[] kept = batch.places();
        int count = 0;
        for (int row = 0; row < batch.size(); row++, place++) {
            if (Places.indexInRange(place) == 0) {
                startRange(drops);
            }
            long bytes = sizes.keep(batch, row);
            if (!dropped[Places.indexInRange(place)]) {
                kept[count++] = row;
                continue;
            }
            sizes.drop(bytes);
            if (keyColumns > 0 && hasNoKey(batch, row)) {
                plan.counter(VALUELESS).increment();
            }
        }
        batch.retain(count);
        rows.encoder().write(batch, writer);
    }

    @Override
    public void finish(TableWriter writer) {
        sizes.count();
    }

    private void startRange(Cursor<Long, Text> blocks) {
        Arrays.fill(dropped, false);
        for (; hasDrops && Places.rangeStartOf(blocks.key()) == place; hasDrops = blocks.next()) {
            Text block = blocks.value();
            for (int i = 0; i < Blocks.longsIn(block); i++) {
                dropped[Places.indexInRange(Blocks.longAt(block, i))] = true;
            }
        }
    }

    private boolean hasNoKey(Batch batch, int row) {
        for (int i = 0; i < keyColumns; i++) {
            if (!batch.values(batch.column(i)).isNull(row)) {
                return false;
            }
        }
        return true;
    }
}
