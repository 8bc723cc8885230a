package dev.fanfold.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** A stream over a range of an object, for a storage that can read at any position. */
public abstract class RangeStream extends InputStream {
    protected final long end;
    private long next;

    protected RangeStream(long from, long end) {
        this.next = from;
        this.end = end;
    }

    /** Reads at least one byte and at most {@code length}, all of which lie before the end, and returns how many. */
    protected abstract int readAt(long position, byte[] into, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public final int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (length == 0) {
            return 0;
        }
        if (next >= end) {
            return -1;
        }
        int count = readAt(next, into, offset, (int) Math.min(length, end - next));
        next += count;
        return count;
    }

    @Override
    public final long skip(long count) {
        long skipped = Math.max(0, Math.min(count, end - next));
        next += skipped;
        return skipped;
    }
}
