package dev.fanfold.storage.served;

import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.RangeStream;
import dev.fanfold.storage.served.Wire.Operation;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An object on the coordinator, which keeps nothing open for it. A small one has arrived whole with the opening. */
final class ServedReader implements ObjectReader {
    /** Receiving this much for nothing costs less than a new connection. */
    private static final int SPARE_BYTES = 128 << 10;

    private final Link link;
    private final URI location;
    private final long size;
    private final String identityAfterHead;
    private final byte[] head;
    private final Set<Range> streaming = ConcurrentHashMap.newKeySet();
    private volatile boolean readBeyondHead;

    ServedReader(Link link, URI location) throws IOException {
        this.link = link;
        this.location = location;
        DataInputStream answer = open(true);
        this.size = answer.readLong();
        this.identityAfterHead = answer.readUTF();
        this.head = answer.readAllBytes();
    }

    private DataInputStream open(boolean withHead) throws IOException {
        return link.call(Wire.request(Operation.OPEN, location, out -> out.writeBoolean(withHead)));
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public String identity() throws IOException {
        if (!readBeyondHead) {
            return identityAfterHead;
        }
        DataInputStream answer = open(false);
        answer.skipNBytes(Long.BYTES);
        return answer.readUTF();
    }

    @Override
    public InputStream read(long from, long to) {
        return new Range(from, Math.min(to, size));
    }

    @Override
    public void close() {
        streaming.forEach(Range::abandon);
    }

    /** One streamed answer, which is asked for again from where it broke off. */
    private final class Range extends RangeStream {
        private volatile @Nullable Connection connection;
        private long arriving;

        /** Whoever reads from the middle to the end often wants only the next record, so little is asked for at first. */
        private boolean tentative;

        Range(long from, long end) {
            super(from, end);
            tentative = from > 0 && end == size;
        }

        @Override
        protected int readAt(long position, byte[] into, int offset, int length) throws IOException {
            if (position < head.length) {
                int count = (int) Math.min(length, head.length - position);
                System.arraycopy(head, (int) position, into, offset, count);
                return count;
            }
            readBeyondHead = true;
            Connection open = connection;
            if (open != null && position - arriving < Math.min(SPARE_BYTES, open.bodyLeft())) {
                try {
                    if (position > arriving) {
                        open.read(position - arriving);
                    }
                    return receive(open, position, into, offset, length);
                } catch (IOException brokenOrLeftUnreadForLong) {
                    abandon();
                }
            }
            close();
            return request(position, into, offset, length);
        }

        private int request(long position, byte[] into, int offset, int length) throws IOException {
            long to = tentative ? Math.min(end, position + Math.max(length, SPARE_BYTES)) : end;
            tentative = false;
            byte[] request = Wire.request(Operation.READ, location, out -> {
                out.writeLong(position);
                out.writeLong(to);
            });
            Link.Answer failure = link.start(request, opened -> {
                        if (!opened.finish()) {
                            return Optional.of(link.rest(opened, false));
                        }
                        receive(opened, position, into, offset, length);
                        return Optional.<Link.Answer>empty();
                    })
                    .orElse(null);
            if (failure != null) {
                failure.orThrow();
            }
            return (int) (arriving - position);
        }

        private int receive(Connection open, long position, byte[] into, int offset, int length) throws IOException {
            int count = open.read(into, offset, length);
            arriving = position + count;
            if (open.bodyLeft() == 0) {
                detach();
                link.give(open);
            } else if (connection == null) {
                connection = open;
                streaming.add(this);
            }
            return count;
        }

        private synchronized @Nullable Connection detach() {
            Connection open = connection;
            connection = null;
            streaming.remove(this);
            return open;
        }

        void abandon() {
            Connection open = detach();
            if (open != null) {
                open.close();
            }
        }

        @Override
        public void close() {
            Connection open = detach();
            if (open == null) {
                return;
            }
            try {
                if (open.bodyLeft() <= SPARE_BYTES) {
                    link.rest(open, true);
                    return;
                }
            } catch (IOException ignored) {
                // Nobody wanted these bytes.
            }
            open.close();
        }
    }
}
