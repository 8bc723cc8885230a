package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.value.Column;

/** Counts the records and bytes that one task keeps and drops. */
final class Sizes {
    private final Plan plan;
    private final Text raw = new Text();
    private long keptRecords;
    private long keptBytes;
    private long droppedRecords;
    private long droppedBytes;

    Sizes(Plan plan) {
        this.plan = plan;
    }

    /** Counts a row as kept, and returns its size: that of its line, or of its values if it is not copied from one. */
    long keep(Batch batch, int row) {
        long bytes = batch.file().raw(batch.rows()[row], raw) ? raw.length() + 1L : sizeOfValues(batch, row);
        keptRecords++;
        keptBytes += bytes;
        return bytes;
    }

    /** Counts a row as dropped after all, which this or another task has counted as kept. */
    void drop(long bytes) {
        keptRecords--;
        keptBytes -= bytes;
        droppedRecords++;
        droppedBytes += bytes;
    }

    /** Adds to the job's counters, once. */
    void count() {
        plan.counter("records kept").add(keptRecords);
        plan.counter("records dropped").add(droppedRecords);
        plan.counter("bytes kept").add(keptBytes);
        plan.counter("bytes dropped").add(droppedBytes);
    }

    private static long sizeOfValues(Batch batch, int row) {
        long bytes = 0;
        for (FileColumn field : batch.fields()) {
            Column values = batch.values(field);
            bytes += values.isNull(row)
                    ? 0
                    : values.type().isFixed() ? Long.BYTES : values.ends()[row] - values.starts()[row];
        }
        return bytes;
    }
}
