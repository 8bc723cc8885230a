package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.storage.ObjectWriter;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Writes the one format of shuffle files, spills and plans. Numbers are little-endian.
 *
 * <pre>
 * file:   the blocks of each partition in turn | an index entry for each partition
 * block:  length (4) | CRC32C of the pairs, xor the block's offset (4) | pairs, as {@link PairLayout} has them
 * entry:  start (8) | end (8) | format (4) | CRC32C of those, xor the entry's distance from the file's end (4)
 * </pre>
 *
 * A reader so needs one entry and one range of bytes, however many partitions there are.
 */
public final class RunFileWriter implements PairSink, AutoCloseable {
    static final int FORMAT = 0x46460001;
    static final int BLOCK_BYTES = 64 << 10;
    static final int HEADER_BYTES = 8;
    static final int ENTRY_BYTES = 24;

    private static final int FLUSH_BYTES = 3 * BLOCK_BYTES;

    private final Workspace workspace;
    private final ObjectWriter out;
    private final CRC32C crc = new CRC32C();
    private byte[] buffer = new byte[4096];
    private int blockStart;
    private int position = HEADER_BYTES;
    private long flushedBytes;
    private long[] partitionEnds = new long[16];
    private int partitions;
    private long records;
    private long checksum;

    public RunFileWriter(Workspace workspace, URI location) {
        this.workspace = workspace;
        try {
            this.out = workspace.storage().create(location, false);
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    @Override
    public void put(Text key, Text value) {
        int size = PairLayout.maxSize(key, value);
        if (position - blockStart > BLOCK_BYTES - size) {
            endBlock();
        }
        reserve(size + HEADER_BYTES);
        position = PairLayout.write(buffer, position, key, value);
        records++;
    }

    public void endPartition() {
        endBlock();
        if (partitions == partitionEnds.length) {
            partitionEnds = Arrays.copyOf(partitionEnds, 2 * partitions);
        }
        partitionEnds[partitions++] = flushedBytes + blockStart;
    }

    /** Writes the index after the last {@link #endPartition}, and makes the file appear. */
    public void commit() {
        reserve(ENTRY_BYTES * partitions);
        for (int i = 0; i < partitions; i++, blockStart += ENTRY_BYTES) {
            Bytes.setLong(buffer, blockStart, i == 0 ? 0 : partitionEnds[i - 1]);
            Bytes.setLong(buffer, blockStart + 8, partitionEnds[i]);
            Bytes.setLong(buffer, blockStart + 16, FORMAT);
            long check = checkOf(blockStart, ENTRY_BYTES - Integer.BYTES) ^ (partitions - i);
            Bytes.setLong(buffer, blockStart + 16, FORMAT | check << 32);
        }
        flush();
        try {
            out.commit();
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    /** Returns how many partitions have been ended. */
    public int partitions() {
        return partitions;
    }

    public long bytes() {
        return flushedBytes;
    }

    public long records() {
        return records;
    }

    /** Returns a digest of all that was written. */
    public long checksum() {
        return checksum;
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    private void endBlock() {
        int length = position - blockStart - HEADER_BYTES;
        if (length == 0) {
            return;
        }
        long check = checkOf(blockStart + HEADER_BYTES, length) ^ (flushedBytes + blockStart);
        Bytes.setLong(buffer, blockStart, length | check << 32);
        blockStart = position;
        if (blockStart >= FLUSH_BYTES) {
            flush();
        }
        position = blockStart + HEADER_BYTES;
    }

    private long checkOf(int from, int length) {
        crc.reset();
        crc.update(buffer, from, length);
        checksum = checksum * 0x100000001B3L + crc.getValue();
        return crc.getValue();
    }

    private void flush() {
        workspace.pulse();
        try {
            out.write(buffer, 0, blockStart);
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
        flushedBytes += blockStart;
        blockStart = 0;
    }

    private void reserve(int count) {
        if (count > buffer.length - position) {
            buffer = Arrays.copyOf(
                    buffer, Math.addExact(position, Math.max(count, Math.min(3 * position, BLOCK_BYTES))));
        }
    }
}
