package dev.fanfold.table.parquet;

import java.util.List;
import org.apache.parquet.format.CompressionCodec;

/**
 * Rows whose leaves are stored together. It is never empty.
 *
 * @param start its boundary, which is past that of the one before
 * @param batchRows how many of its rows to read at a time
 * @param chunks one for each leaf
 */
record RowGroup(long start, long firstRow, long rows, int batchRows, List<Chunk> chunks) {
    /**
     * The pages of one leaf.
     *
     * @param entries how many values and nulls they hold
     * @param rawBytes their size without compression
     */
    record Chunk(long start, long end, long entries, long rawBytes, CompressionCodec codec) {}
}
