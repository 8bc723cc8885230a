package dev.fanfold.storage;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A remote object that is opened at most once, and of which some pieces are in memory. Its readers ask the storage only
 * for the rest. It stays open until it and all its readers have been closed. Thread-safe.
 */
public final class FetchedObject implements Closeable {
    /** A stream that has come this far is taken to go on to its end. */
    private static final int STEADY_BYTES = 256 << 10;

    private final Opener opener;
    private final ConcurrentNavigableMap<Long, byte[]> pieces = new ConcurrentSkipListMap<>();
    private final AtomicLong spareBytes;
    private final AtomicInteger users = new AtomicInteger(1);
    private volatile @Nullable ObjectReader object;

    /** Opens the object in its storage. */
    @FunctionalInterface
    public interface Opener {
        ObjectReader open() throws IOException;
    }

    /** Keeps up to {@code spareBytes} of what readers need besides the pieces, for when they need it again. */
    public FetchedObject(Opener opener, long spareBytes) {
        this.opener = opener;
        this.spareBytes = new AtomicLong(spareBytes);
    }

    /** Brings a range into memory, with one request. */
    public void fetch(long from, long to) throws IOException {
        try (ObjectReader reader = reader();
                InputStream in = object().read(from, to)) {
            byte[] piece = new byte[Math.toIntExact(Math.max(0, Math.min(to, reader.size()) - from))];
            if (in.readNBytes(piece, 0, piece.length) == piece.length) {
                hold(from, piece);
            }
        }
    }

    /** Takes bytes of the object that are at hand. */
    public void hold(long from, byte[] piece) {
        pieces.merge(from, piece, (held, other) -> held.length >= other.length ? held : other);
    }

    /** Frees the piece that starts here. */
    public void drop(long from) {
        pieces.remove(from);
    }

    public ObjectReader reader() throws IOException {
        ObjectReader reader = reader(-1);
        try {
            object();
            return reader;
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    /** Returns a reader that does not open the object until it needs more than the pieces. */
    public ObjectReader reader(long size) throws IOException {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new IOException("The object has been closed.");
        }
        return new Reader(size);
    }

    /** Is called once, and waits for no request. */
    @Override
    public void close() throws IOException {
        if (users.decrementAndGet() == 0) {
            pieces.clear();
            ObjectReader opened = object;
            if (opened != null) {
                opened.close();
            }
        }
    }

    private synchronized ObjectReader object() throws IOException {
        ObjectReader opened = object;
        if (opened == null) {
            opened = opener.open();
            object = opened;
        }
        return opened;
    }

    private final class Reader implements ObjectReader {
        private final long knownSize;
        private final Set<Range> streams = ConcurrentHashMap.newKeySet();
        private final AtomicBoolean closed = new AtomicBoolean();

        Reader(long knownSize) {
            this.knownSize = knownSize;
        }

        @Override
        public long size() {
            return knownSize >= 0 ? knownSize : requireNonNull(object).size();
        }

        @Override
        public String identity() throws IOException {
            return object().identity();
        }

        @Override
        public InputStream read(long from, long to) {
            Range range = new Range(from, Math.min(to, size()), streams);
            streams.add(range);
            return range;
        }

        @Override
        public void close() throws IOException {
            if (!closed.getAndSet(true)) {
                FetchedObject shared = FetchedObject.this;
                try (shared) {
                    for (Range stream : streams) {
                        stream.close();
                    }
                }
            }
        }
    }

    private final class Range extends RangeStream {
        private final long start;
        private final Set<Range> open;
        private @Nullable CompletableFuture<InputStream> rest;
        private long restPosition;

        Range(long from, long end, Set<Range> open) {
            super(from, end);
            this.start = from;
            this.open = open;
        }

        @Override
        protected int readAt(long position, byte[] into, int offset, int length) throws IOException {
            boolean streaming = rest != null && position == restPosition;
            Map.Entry<Long, byte[]> piece = streaming ? null : pieceAt(position);
            if (piece == null) {
                return readRest(position, into, offset, length);
            }
            long pieceEnd = piece.getKey() + piece.getValue().length;
            int count = (int) Math.min(length, pieceEnd - position);
            System.arraycopy(piece.getValue(), (int) (position - piece.getKey()), into, offset, count);
            if (rest == null && position - start >= STEADY_BYTES && pieceEnd < end && pieceAt(pieceEnd) == null) {
                askAhead(pieceEnd);
            }
            return count;
        }

        /** The request for the rest is on its way while the piece is used up. */
        private void askAhead(long from) {
            restPosition = from;
            rest = Background.supply("fetch", () -> connect(from));
        }

        private InputStream connect(long from) {
            try {
                PushbackInputStream in = new PushbackInputStream(object().read(from, end));
                try {
                    int first = in.read();
                    if (first >= 0) {
                        in.unread(first);
                    }
                    return in;
                } catch (IOException e) {
                    IOUtils.closeQuietly(in);
                    throw e;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private int readRest(long position, byte[] into, int offset, int length) throws IOException {
            if (rest == null || position != restPosition) {
                disconnect();
                rest = CompletableFuture.completedFuture(object().read(position, end));
                restPosition = position;
            }
            int count = Background.await(rest).read(into, offset, length);
            if (count < 0) {
                throw new EOFException("The object ends at byte " + position + ", before its size.");
            }
            restPosition += count;
            if (spareBytes.get() >= count && pieceAt(position) == null) {
                spareBytes.addAndGet(-count);
                hold(position, Arrays.copyOfRange(into, offset, offset + count));
            }
            return count;
        }

        private void disconnect() {
            if (rest != null) {
                CompletableFuture<?> unused = rest.thenAccept(IOUtils::closeQuietly);
                rest = null;
            }
        }

        @Override
        public void close() {
            disconnect();
            open.remove(this);
        }
    }

    private Map.@Nullable Entry<Long, byte[]> pieceAt(long position) {
        Map.Entry<Long, byte[]> piece = pieces.floorEntry(position);
        return piece != null && position - piece.getKey() < piece.getValue().length ? piece : null;
    }
}
