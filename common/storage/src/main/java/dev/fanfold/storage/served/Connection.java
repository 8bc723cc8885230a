package dev.fanfold.storage.served;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Traffic;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * One connection to the coordinator, which speaks as much HTTP/1.1 as {@link Wire} needs. The JDK's clients do not fit:
 * one cannot be interrupted and never gives up on a write, and the other starts slowly and passes every block between
 * threads. One thread uses it at a time.
 */
final class Connection implements Closeable {
    /** Its tasks must not block. */
    static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(1, new DaemonThreads("link"));

    private static final int CONNECT_MILLIS = 10_000;
    private static final int MAX_LINE_CHARS = 8192;
    private static final int LOOKS_PER_TIMEOUT = 8;
    private static final long NOT_WAITING = Long.MIN_VALUE;
    private static final byte[] LINE_END = {'\r', '\n'};

    private final SocketChannel channel = SocketChannel.open();
    private final URI url;
    private final CoordinatorAddress address;
    private final Traffic traffic;
    private final Future<?> watch;
    private InputStream in = InputStream.nullInputStream();
    private OutputStream out = OutputStream.nullOutputStream();
    private long bodyLeft;
    private boolean reusable;
    private long idleSinceNanos;
    private volatile long deadlineNanos = NOT_WAITING;
    private volatile Duration timeout;
    private volatile boolean timedOut;

    Connection(URI url, CoordinatorAddress address, Traffic traffic, Duration timeout) throws IOException {
        this.url = url;
        this.address = address;
        this.traffic = traffic;
        this.timeout = timeout;
        long period = timeout.toNanos() / LOOKS_PER_TIMEOUT;
        watch = CLOCK.scheduleWithFixedDelay(this::closeIfOverdue, period, period, TimeUnit.NANOSECONDS);
        beginWait();
        try {
            connect();
        } catch (IOException e) {
            close();
            throw explained(e);
        } finally {
            endWait(0, 0);
        }
    }

    private void connect() throws IOException {
        boolean secure = url.getScheme().equals("https");
        int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
        InetSocketAddress peer = new InetSocketAddress(url.getHost(), port);
        if (peer.isUnresolved()) {
            throw new UnknownHostException("Unknown host");
        }
        java.net.Socket socket = channel.socket();
        socket.setTcpNoDelay(true);
        socket.connect(peer, CONNECT_MILLIS);
        if (secure) {
            SSLSocket tls = (SSLSocket) address.tls().createSocket(socket, url.getHost(), port, true);
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            tls.setSSLParameters(parameters);
            tls.startHandshake();
            socket = tls;
        }
        in = new BufferedInputStream(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream());
    }

    /** Sets how long one read or write may take. */
    void setTimeout(Duration longest) {
        timeout = longest;
    }

    /** Starts a request, whose body is to be sent in chunks. */
    void begin() throws IOException {
        reusable = false;
        byte[] head = ("POST " + url.getRawPath() + StorageServer.PATH + " HTTP/1.1\r\nHost: " + url.getRawAuthority()
                        + "\r\nAuthorization: Bearer " + address.token()
                        + "\r\nContent-Type: application/octet-stream\r\nTransfer-Encoding: chunked\r\n\r\n")
                .getBytes(US_ASCII);
        write(head, head.length);
    }

    /** Sends a chunk. An empty one ends the request. */
    void send(byte[] chunk, int length) throws IOException {
        byte[] size = (Integer.toHexString(length) + "\r\n").getBytes(US_ASCII);
        write(size, size.length);
        write(chunk, length);
        write(LINE_END, LINE_END.length);
    }

    void flush() throws IOException {
        beginWait();
        try {
            out.flush();
        } catch (IOException e) {
            throw explained(e);
        } finally {
            endWait(0, 0);
        }
    }

    private void write(byte[] bytes, int length) throws IOException {
        beginWait();
        try {
            out.write(bytes, 0, length);
        } catch (IOException e) {
            throw explained(e);
        } finally {
            endWait(0, length);
        }
    }

    /** Ends the request, waits for the head of its answer, and returns whether the operation has succeeded. */
    boolean finish() throws IOException {
        send(LINE_END, 0);
        flush();
        beginWait();
        try {
            return readHead();
        } catch (IOException e) {
            throw explained(e);
        } finally {
            endWait(0, 0);
        }
    }

    private boolean readHead() throws IOException {
        String status = readLine().replaceFirst("^HTTP/1\\.[01] (\\d{3}).*", "$1");
        bodyLeft = -1;
        reusable = true;
        for (String header = readLine(); !header.isEmpty(); header = readLine()) {
            String line = header.toLowerCase(Locale.ROOT);
            String value = line.substring(line.indexOf(':') + 1).strip();
            if (line.startsWith("content-length:") && value.matches("\\d{1,18}")) {
                bodyLeft = Long.parseLong(value);
            } else if (line.startsWith("connection:") && value.contains("close")) {
                reusable = false;
            }
        }
        boolean succeeded = status.equals(Integer.toString(Wire.OK));
        if (bodyLeft >= 0 && (succeeded || status.equals(Integer.toString(Wire.FAILED)))) {
            return succeeded;
        }
        throw new IOException(
                switch (status) {
                    case "401" -> "it has no fanfold.storage-token, or another than this worker";
                    case "503" -> "it is a standby, or is starting or stopping";
                    default -> "it does not answer as a coordinator does (HTTP status " + status + ")";
                });
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
            if (next < 0 || line.length() == MAX_LINE_CHARS) {
                throw new IOException("the connection ended without an answer");
            }
        }
        return line.toString().strip();
    }

    /** Returns how much of the answer's body has not been read. */
    long bodyLeft() {
        return bodyLeft;
    }

    /** Reads at least one byte of the body, which must have one left. */
    int read(byte[] into, int offset, int length) throws IOException {
        int count = 0;
        beginWait();
        try {
            count = in.read(into, offset, (int) Math.min(Math.min(length, Wire.BLOCK_BYTES), bodyLeft));
            if (count <= 0) {
                throw new IOException("the connection ended in the middle of an answer");
            }
            bodyLeft -= count;
            return count;
        } catch (IOException e) {
            throw explained(e);
        } finally {
            endWait(Math.max(count, 0), 0);
        }
    }

    byte[] read(long length) throws IOException {
        byte[] bytes = new byte[Math.toIntExact(length)];
        for (int done = 0; done < bytes.length; ) {
            done += read(bytes, done, bytes.length - done);
        }
        return bytes;
    }

    /** Returns whether another request may follow. */
    boolean rest() {
        idleSinceNanos = System.nanoTime();
        return reusable && bodyLeft == 0;
    }

    /** Returns whether the connection has rested for less than some time, and the other end has not closed it. */
    boolean isFresh(Duration longestRest) {
        try {
            channel.configureBlocking(false);
            boolean silent = channel.read(ByteBuffer.allocate(1)) == 0;
            channel.configureBlocking(true);
            return silent && System.nanoTime() - idleSinceNanos < longestRest.toNanos();
        } catch (IOException broken) {
            return false;
        }
    }

    private void beginWait() {
        deadlineNanos = System.nanoTime() + timeout.toNanos();
        traffic.beginWait();
    }

    private void endWait(long received, long sent) {
        deadlineNanos = NOT_WAITING;
        traffic.endWait(received, sent);
    }

    private void closeIfOverdue() {
        long deadline = deadlineNanos;
        if (deadline != NOT_WAITING && System.nanoTime() - deadline > 0) {
            timedOut = true;
            close();
        }
    }

    private IOException explained(IOException failure) {
        return timedOut ? new SocketTimeoutException("it was silent for " + timeout.toSeconds() + " s") : failure;
    }

    @Override
    public void close() {
        watch.cancel(false);
        try {
            channel.close();
        } catch (IOException ignored) {
            // Nothing that was sent counts without an answer.
        }
    }
}
