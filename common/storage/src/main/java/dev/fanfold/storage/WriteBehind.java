package dev.fanfold.storage;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a file that must reach the disk: one block goes there while the next is filled, so that the final sync
 * has little to wait for. Blocks bypass the page cache where the file system allows it, since taking pages for them
 * costs more CPU time than making most output does.
 */
final class WriteBehind implements Closeable {
    static final int BLOCK_BYTES = 4 << 20;

    private final FileChannel plain;
    private final @Nullable FileChannel direct;
    private volatile boolean directRefused;
    private long position;
    private ByteBuffer filling = NativeBuffers.take(BLOCK_BYTES);

    /** The block on its way, which gives its buffer back. */
    private @Nullable Future<ByteBuffer> writing;

    /** Goes on at a position that is a whole number of blocks. {@code direct} may be null, and is closed with this. */
    WriteBehind(FileChannel plain, @Nullable FileChannel direct, long position) {
        this.plain = plain;
        this.direct = direct;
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
        if (writing != null) {
            Background.await(writing);
        }
        writeFully(plain, filling.flip(), position);
    }

    @Override
    public void close() throws IOException {
        try (direct) {
            NativeBuffers.give(filling);
            if (writing != null) {
                reclaim(writing);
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
        filling = writing == null
                ? NativeBuffers.take(BLOCK_BYTES)
                : Background.await(writing).clear();
        position += BLOCK_BYTES;
        writing = Background.start("write", () -> {
            store(full, at);
            return full;
        });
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
        plain.force(false);
    }

    private static void writeFully(FileChannel channel, ByteBuffer bytes, long at) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes, at + bytes.position());
        }
    }
}
