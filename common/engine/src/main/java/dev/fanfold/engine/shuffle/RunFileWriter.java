package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.storage.ObjectWriter;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes the one format of shuffle files, spills and plans. Numbers are little-endian.
 *
 * <pre>
 * file:   the blocks of each partition in turn | an index entry for each partition
 * block:  length (4) | CRC32C of the pairs, xor the block's offset (4) | pairs, as {@link PairLayout} has them
 * entry:  start (8) | end (8) | format (4) | CRC32C of those, xor the entry's distance from the file's end (4)
 * </pre>
 *
 * A reader so needs one entry and one range of bytes, however many partitions there are. In remote storage a block's
 * pairs may be one zstd frame. Its length then has the top bit set, and its length and CRC are those of the frame.
 */
public final class RunFileWriter implements PairSink, AutoCloseable {
    static final int FORMAT = 0x46460001;
    static final int BLOCK_BYTES = 64 << 10;
    static final int HEADER_BYTES = 8;
    static final int ENTRY_BYTES = 24;
    static final int PACKED = 1 << 31;

    private static final int FLUSH_BYTES = 3 * BLOCK_BYTES;

    private final Workspace workspace;
    private final ObjectWriter out;
    private final @Nullable BlockPacker packer;
    private final CRC32C crc = new CRC32C();
    private byte[] buffer = new byte[4096];
    private int blockStart;
    private int position = HEADER_BYTES;
    private long flushedBytes;
    private long[] partitionEnds = new long[16];

    /** Where the partitions would end if no block were compressed. */
    private long[] plainEnds = new long[16];

    private long savedBytes;
    private int partitions;
    private long records;
    private long checksum;

    public RunFileWriter(Workspace workspace, URI location) {
        this.workspace = workspace;
        this.packer = workspace.storage().isRemote(location) ? new BlockPacker() : null;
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
            plainEnds = Arrays.copyOf(plainEnds, 2 * partitions);
        }
        plainEnds[partitions] = flushedBytes + blockStart + savedBytes;
        partitionEnds[partitions++] = flushedBytes + blockStart;
    }

    /** Writes the index after the last {@link #endPartition}, and makes the file appear. */
    public void commit() {
        reserve(ENTRY_BYTES * partitions);
        for (int i = 0; i < partitions; i++, blockStart += ENTRY_BYTES) {
            addToChecksum(fillEntry(plainEnds, i));
            long check = fillEntry(partitionEnds, i) ^ (partitions - i);
            Bytes.setLong(buffer, blockStart + 16, FORMAT | check << 32);
        }
        flush();
        try {
            out.commit();
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    /** Returns the CRC of the entry. */
    private long fillEntry(long[] ends, int partition) {
        Bytes.setLong(buffer, blockStart, partition == 0 ? 0 : ends[partition - 1]);
        Bytes.setLong(buffer, blockStart + 8, ends[partition]);
        Bytes.setLong(buffer, blockStart + 16, FORMAT);
        return checkOf(blockStart, ENTRY_BYTES - Integer.BYTES);
    }

    /** Returns how many partitions have been ended. */
    public int partitions() {
        return partitions;
    }

    public long bytes() {
        return flushedBytes;
    }

    /** Returns the size that the file would have if no block were compressed. */
    public long plainBytes() {
        return flushedBytes + savedBytes;
    }

    public long records() {
        return records;
    }

    /** Returns a digest of all that was written, which is the same whether or not blocks were compressed. */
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
        int pairs = blockStart + HEADER_BYTES;
        long check = checkOf(pairs, length);
        addToChecksum(check);
        int stored = packer == null ? length : packer.pack(buffer, pairs, length);
        if (stored < length) {
            check = checkOf(pairs, stored);
            savedBytes += length - stored;
            position = pairs + stored;
        }
        long lengthField = Integer.toUnsignedLong(stored < length ? stored | PACKED : length);
        Bytes.setLong(buffer, blockStart, lengthField | (check ^ (flushedBytes + blockStart)) << 32);
        blockStart = position;
        if (blockStart >= FLUSH_BYTES) {
            flush();
        }
        position = blockStart + HEADER_BYTES;
    }

    private long checkOf(int from, int length) {
        crc.reset();
        crc.update(buffer, from, length);
        return crc.getValue();
    }

    private void addToChecksum(long check) {
        checksum = checksum * 0x100000001B3L + check;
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
