package dev.fanfold.storage.compression;

import dev.fanfold.storage.Background;
import dev.fanfold.storage.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads a long stream on a thread of its own, a block ahead of its reader, so that one large compressed file keeps two cores
 * busy. The start is read directly, so a small file or a look at a head costs no thread. A failure comes after the bytes before it.
 */
final class InBackground extends InputStream {
    static final int BLOCK_BYTES = 512 << 10;
    static final int DIRECT_BYTES = 4 << 20;

    private final InputStream source;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new DaemonThreads("decompress"));
    private long directBytes;
    private Block current = new Block(0);
    private @Nullable Future<Block> next;

    private static final class Block {
        final byte[] bytes;
        int position;
        int length;
        boolean last;

        @Nullable
        Exception failure;

        Block(int capacity) {
            bytes = new byte[capacity];
        }
    }

    InBackground(InputStream source) {
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (directBytes < DIRECT_BYTES) {
            int count = source.read(into, offset, length);
            directBytes += Math.max(0, count);
            return count;
        }
        while (current.position == current.length) {
            if (current.failure instanceof IOException failure) {
                throw failure;
            }
            if (current.failure instanceof RuntimeException failure) {
                throw failure;
            }
            if (current.last) {
                return -1;
            }
            advance();
        }
        int count = Math.min(length, current.length - current.position);
        System.arraycopy(current.bytes, current.position, into, offset, count);
        current.position += count;
        return count;
    }

    /** A native decompressor must not be closed in the middle of a read, so the thread does it even if the caller is interrupted. */
    @Override
    public void close() throws IOException {
        if (next == null) {
            source.close();
        } else if (!thread.isShutdown()) {
            Future<InputStream> closing = thread.submit(() -> {
                source.close();
                return source;
            });
            thread.shutdown();
            Background.await(closing);
        }
    }

    private void advance() throws IOException {
        Block spare = current.bytes.length > 0 ? current : new Block(BLOCK_BYTES);
        current = next != null ? Background.await(next) : fill(new Block(BLOCK_BYTES));
        if (!current.last) {
            next = thread.submit(() -> fill(spare));
        }
    }

    private Block fill(Block block) {
        block.position = 0;
        block.length = 0;
        try {
            while (block.length < BLOCK_BYTES && !block.last) {
                int count = source.read(block.bytes, block.length, BLOCK_BYTES - block.length);
                block.length += Math.max(0, count);
                block.last = count < 0;
            }
        } catch (IOException | RuntimeException e) {
            block.failure = e;
            block.last = true;
        }
        return block;
    }
}
