package dev.fanfold.storage;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a file that must reach the disk: a few blocks go there while the next is filled, so that the final sync
 * has little to wait for. Blocks bypass the page cache where the file system allows it, since taking pages for them
 * costs more CPU time than making most output does.
 */
final class WriteBehind implements Closeable {
    static final int BLOCK_BYTES = 2 << 20;

    /** Enough to work on through a disk's usual pauses. */
    private static final int MAX_WRITING = 5;

    private static final int SYNC_BYTES = 16 << 20;

    private final FileChannel plain;
    private final @Nullable FileChannel direct;
    /** Starting a thread waits for it to run, which on busy cores takes longer than filling a block. */
    private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("write"));

    private volatile boolean directRefused;
    /** A disk may hold what it was sent in a cache of its own, until it is asked to sync. */
    private Future<?> syncing = CompletableFuture.completedFuture(null);

    private long unsyncedBytes;

    private long position;
    private ByteBuffer filling = NativeBuffers.take(BLOCK_BYTES);

    /** The blocks on their way, each of which gives its buffer back. */
    private final Queue<Future<ByteBuffer>> writing = new ArrayDeque<>();

    /** Goes on at a position that is a whole number of blocks. {@code direct} may be null, and is closed with this. */
    WriteBehind(FileChannel plain, @Nullable FileChannel direct, long position) {
        this.plain = plain;
        this.direct = direct;
        this.unsyncedBytes = position;
        this.position = position;
    }

    /** Opens a file for direct I/O, or returns null if its file system or this runtime has none. */
    static @Nullable FileChannel openDirect(Path file) {
        try {
            // The option lives in a module that a trimmed runtime may lack.
            Object option = Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
            return FileChannel.open(file, WRITE, (OpenOption) option);
        } catch (IOException | UnsupportedOperationException | ReflectiveOperationException unavailable) {
            return null;
        }
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, filling.remaining());
            filling.put(bytes, offset + done, count);
            done += count;
            if (!filling.hasRemaining()) {
                sendBlock();
            }
        }
    }

    /** Hands all that was written to the file system. The caller then syncs. */
    void finish() throws IOException {
        for (Future<ByteBuffer> block : writing) {
            Background.await(block);
        }
        writeFully(plain, filling.flip(), position);
        Background.await(syncing);
    }

    @Override
    public void close() throws IOException {
        threads.shutdown();
        try (direct) {
            NativeBuffers.give(filling);
            while (!writing.isEmpty()) {
                reclaim(writing.remove());
            }
        }
    }

    private static void reclaim(Future<ByteBuffer> block) {
        try {
            NativeBuffers.give(Background.await(block));
        } catch (IOException e) {
            // The file is being given up, and the buffer is left to the garbage collector.
        }
    }

    private void sendBlock() throws IOException {
        ByteBuffer full = filling;
        long at = position;
        if (writing.size() == MAX_WRITING
                || (!writing.isEmpty() && writing.element().isDone())) {
            filling = Background.await(writing.element()).clear();
            writing.remove();
        } else {
            filling = NativeBuffers.take(BLOCK_BYTES);
        }
        position += BLOCK_BYTES;
        writing.add(threads.submit(() -> {
            store(full, at);

            return full;
        }));
        unsyncedBytes += BLOCK_BYTES;
        if (unsyncedBytes >= SYNC_BYTES && syncing.isDone()) {
            // The system may report a failed write to one sync only, so none goes unheard.
            Background.await(syncing);
            unsyncedBytes = 0;
            syncing = threads.submit(() -> {
                plain.force(false);
                return plain;
            });
        }
    }

    private void store(ByteBuffer block, long at) throws IOException {
        if (direct != null && !directRefused) {
            try {
                writeFully(direct, block.clear(), at);
                return;
            } catch (IOException e) {
                // Some file systems refuse only now. A full or failing disk fails the plain way too.
                directRefused = true;
            }
        }
        writeFully(plain, block.clear(), at);
    }

    private static void writeFully(FileChannel channel, ByteBuffer bytes, long at) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes, at + bytes.position());
        }
    }
}
