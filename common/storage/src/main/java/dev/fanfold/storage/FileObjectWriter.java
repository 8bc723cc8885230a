package dev.fanfold.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes a file under a temporary name, and renames it on commit. */
final class FileObjectWriter extends ObjectWriter {
    /** A durable file up to this size is simply written and then synced. */
    private static final long PLAIN_BYTES = 4L * WriteBehind.BLOCK_BYTES;

    private final Path target;
    private final Path temporary;
    private final FileChannel channel;
    private final boolean durable;

    /** Writes of one size at its multiples let the kernel cache the file in large pieces, at half the cost. */
    private @Nullable ByteBuffer pending;

    private @Nullable WriteBehind behind;
    private long plainBytesLeft;
    private boolean committed;

    private FileObjectWriter(Path target, Path temporary, FileChannel channel, boolean durable) {
        this.target = target;
        this.temporary = temporary;
        this.channel = channel;
        this.durable = durable;
        this.plainBytesLeft = durable ? PLAIN_BYTES : Long.MAX_VALUE;
        this.pending = NativeBuffers.take(LocalFiles.TRANSFER_BYTES);
    }

    static FileObjectWriter create(Path target, boolean durable) throws IOException {
        Path temporary = target.resolveSibling(LocalFiles.PARTIAL_PREFIX
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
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
            ByteBuffer buffer = pending();
            int done = 0;
            while (done < length && plainBytesLeft > 0) {
                int count = Math.min(length - done, buffer.remaining());
                buffer.put(bytes, offset + done, count);
                done += count;
                plainBytesLeft -= count;
                if (!buffer.hasRemaining()) {
                    writePending(buffer);
                }
            }
            if (done < length) {
                if (behind == null) {
                    behind = new WriteBehind(channel, WriteBehind.openDirect(temporary), PLAIN_BYTES);
                }
                behind.write(bytes, offset + done, length - done);
            }
        } catch (IOException e) {
            throw cannotWrite(target, e);
        }
    }

    @Override
    public void commit() throws IOException {
        try {
            writePending(pending());
            if (behind != null) {
                behind.finish();
            }
            if (durable) {
                channel.force(false);
            }
            closeChannels();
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
            try {
                closeChannels();
            } finally {
                Files.deleteIfExists(temporary);
            }
        }
    }

    private ByteBuffer pending() throws ClosedChannelException {
        if (pending == null) {
            throw new ClosedChannelException();
        }
        return pending;
    }

    private void writePending(ByteBuffer buffer) throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
        buffer.clear();
    }

    private void closeChannels() throws IOException {
        WriteBehind open = behind;
        behind = null;
        if (pending != null) {
            NativeBuffers.give(pending);
            pending = null;
        }
        try (channel) {
            if (open != null) {
                open.close();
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
