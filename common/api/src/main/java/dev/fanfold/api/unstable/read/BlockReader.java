package dev.fanfold.api.unstable.read;

import java.io.InputStream;
import java.util.Arrays;

/** Reads sources in blocks of whole records, through one buffer that grows only for a long record. */
public final class BlockReader {
    /** Small enough for a block to stay in the processor's cache while it is worked on. */
    private static final int BLOCK_BYTES = 128 << 10;

    /** Lets code that reads a long at a time run past a block's end. */
    private static final int SLACK_BYTES = 128;

    private final Delimiter delimiter;
    private byte[] buffer = new byte[BLOCK_BYTES + SLACK_BYTES];

    /** Receives blocks. */
    @FunctionalInterface
    public interface Blocks {
        /** Takes {@code bytes[0, length)}, which start at {@code offset}. Only the last may lack its delimiter. Returns whether more are wanted. */
        boolean accept(byte[] bytes, int length, long offset) throws Exception;
    }

    public BlockReader(Delimiter delimiter) {
        this.delimiter = delimiter;
    }

    public void read(Source source, long from, long to, Blocks blocks) throws Exception {
        // With room for a delimiter, and for no more, a record over the limit can never be whole in the buffer.
        int limit = (int) Math.min(Integer.MAX_VALUE - 2L * SLACK_BYTES, source.maxRecordBytes() + 2L);
        int capacity = Math.min(limit, BLOCK_BYTES);
        long offset = from;
        int filled = 0;
        try (InputStream in = source.open(from, to)) {
            while ((filled += in.readNBytes(buffer, filled, capacity - filled)) == capacity) {
                int end = delimiter.lastEnd(buffer, 0, filled);
                if (end > 0) {
                    if (!blocks.accept(buffer, end, offset)) {
                        return;
                    }
                    offset += end;
                    filled -= end;
                    System.arraycopy(buffer, end, buffer, 0, filled);
                } else if (capacity == limit) {
                    throw source.tooLong(offset);
                } else {
                    capacity = (int) Math.min(limit, 2L * capacity);
                    if (buffer.length < capacity + SLACK_BYTES) {
                        buffer = Arrays.copyOf(buffer, capacity + SLACK_BYTES);
                    }
                }
            }
        }
        if (filled > 0) {
            blocks.accept(buffer, filled, offset);
        }
    }
}
