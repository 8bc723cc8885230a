package dev.fanfold.storage.served;

import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.served.Wire.Operation;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An upload, which is one request: sent on commit if it is small, and otherwise streamed. */
final class ServedWriter extends ObjectWriter {
    /** The coordinator gives up on an upload that is silent for a minute, so a writer that pauses sends empty frames. */
    private static final long KEEP_ALIVE_SECONDS = 15;

    private static final int FIRST_BYTES = 4 << 10;
    private static final int FRAME_BYTES = Integer.BYTES + Wire.BLOCK_BYTES;

    private final Link link;
    private final byte[] request;
    private final Object sending = new Object();

    /** Starts with room for its length. */
    private byte[] frame = new byte[FIRST_BYTES];

    private int filled = Integer.BYTES;
    private volatile @Nullable Connection connection;
    private @Nullable Future<?> keepingAlive;
    private boolean closed;

    ServedWriter(Link link, URI location, boolean durable) throws IOException {
        this.link = link;
        this.request = Wire.request(Operation.CREATE, location, out -> out.writeBoolean(durable));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        requireOpen();
        for (int done = 0; done < length; ) {
            if (filled == FRAME_BYTES) {
                sendFrame();
            } else if (filled == frame.length) {
                frame = Arrays.copyOf(frame, Math.min(FRAME_BYTES, 8 * filled));
            }
            int count = Math.min(length - done, frame.length - filled);
            System.arraycopy(bytes, offset + done, frame, filled, count);
            filled += count;
            done += count;
        }
    }

    private void sendFrame() throws IOException {
        Connection open = connection;
        if (open == null) {
            open = link.start(request, started -> started);
            connection = open;
            keepingAlive = Connection.CLOCK.scheduleWithFixedDelay(
                    () -> new DaemonThreads("keep-alive")
                            .newThread(this::keepAlive)
                            .start(),
                    KEEP_ALIVE_SECONDS,
                    KEEP_ALIVE_SECONDS,
                    TimeUnit.SECONDS);
        }
        try {
            synchronized (sending) {
                send(open);
            }
        } catch (IOException e) {
            open.close();
            close();
            throw link.lost(e);
        }
        filled = Integer.BYTES;
    }

    private void send(Connection open) throws IOException {
        ByteBuffer.wrap(frame).putInt(filled - Integer.BYTES);
        open.send(frame, filled);
    }

    private void keepAlive() {
        synchronized (sending) {
            Connection open = connection;
            if (open == null) {
                return;
            }
            try {
                open.send(new byte[Integer.BYTES], Integer.BYTES);
                open.flush();
            } catch (IOException theWriterFindsOut) {
                open.close();
            }
        }
    }

    @Override
    public void commit() throws IOException {
        requireOpen();
        Connection open;
        synchronized (sending) {
            open = connection;
            connection = null;
        }
        close();
        (open == null ? link.start(request, started -> end(started, false)) : endStream(open)).orThrow();
    }

    private Link.Answer endStream(Connection open) throws IOException {
        try {
            return end(open, true);
        } catch (IOException e) {
            open.close();
            throw link.lost(e);
        }
    }

    private Link.Answer end(Connection open, boolean slow) throws IOException {
        send(open);
        open.send(ByteBuffer.allocate(Integer.BYTES).putInt(Wire.COMMIT).array(), Integer.BYTES);
        return link.end(open, slow);
    }

    private void requireOpen() throws ClosedChannelException {
        if (closed) {
            throw new ClosedChannelException();
        }
    }

    @Override
    public void close() {
        closed = true;
        if (keepingAlive != null) {
            keepingAlive.cancel(false);
        }
        Connection open;
        synchronized (sending) {
            open = connection;
            connection = null;
        }
        if (open != null) {
            discard(open);
        }
    }

    /** Waits until the coordinator has deleted what it had. If the connection is broken, that has the same effect. */
    private void discard(Connection open) {
        try {
            link.end(open, false);
        } catch (IOException broken) {
            open.close();
        }
    }
}
