package dev.fanfold.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes a file under a temporary name, and renames it on commit. */
final class FileObjectWriter extends ObjectWriter {
    /** A durable file is synced in the background this often, so that little is left for the commit to wait for. */
    private static final long FLUSH_BYTES = 8L << 20;

    private final Path target;
    private final Path temporary;
    private final FileChannel channel;
    private final boolean durable;
    private @Nullable Future<?> flush;
    private long unflushedBytes;
    private boolean committed;

    private FileObjectWriter(Path target, Path temporary, FileChannel channel, boolean durable) {
        this.target = target;
        this.temporary = temporary;
        this.channel = channel;
        this.durable = durable;
    }

    static FileObjectWriter create(Path target, boolean durable) throws IOException {
        Path temporary = target.resolveSibling(
                LocalFiles.PARTIAL_PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            LocalFiles.createDirectories(LocalFiles.parent(target), durable);
            return new FileObjectWriter(target, temporary, FileChannel.open(temporary, CREATE_NEW, WRITE), durable);
        } catch (IOException e) {
            throw cannotWrite(target, e);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        try {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, LocalFiles.TRANSFER_BYTES);
                done += channel.write(ByteBuffer.wrap(bytes, offset + done, count));
            }
            unflushedBytes += length;
            if (durable && unflushedBytes >= FLUSH_BYTES && (flush == null || flush.isDone())) {
                startFlush();
            }
        } catch (IOException e) {
            throw cannotWrite(target, e);
        }
    }

    private void startFlush() throws IOException {
        awaitFlush();
        unflushedBytes = 0;
        flush = Background.start("fanfold-flush", () -> {
            channel.force(false);
            return channel;
        });
    }

    /** The kernel reports a failed write-back only once, so the background sync's error must not be dropped. */
    private void awaitFlush() throws IOException {
        if (flush != null) {
            Background.await(flush);
        }
    }

    @Override
    public void commit() throws IOException {
        try {
            if (durable) {
                channel.force(false);
                awaitFlush();
            }
            channel.close();
            LocalFiles.rename(temporary, target);
            committed = true;
            if (durable) {
                LocalFiles.syncDirectory(LocalFiles.parent(target));
            }
        } catch (IOException e) {
            throw cannotWrite(target, e);
        }
    }

    @Override
    public void close() throws IOException {
        if (!committed) {
            try (channel) {
                Files.deleteIfExists(temporary);
            }
        }
    }

    static IOException cannotWrite(Path target, IOException cause) {
        if (cause instanceof ClosedByInterruptException || cause instanceof InterruptedIOException) {
            return cause;
        }
        String reason = LocalFiles.reason(cause);
        boolean full = reason.contains("No space left") || reason.contains("quota exceeded");
        String advice = full ? " The disk is full: free some space, or choose a directory on another one." : "";
        return new IOException("Cannot write in " + target.getParent() + ": " + reason + "." + advice, cause);
    }
}
