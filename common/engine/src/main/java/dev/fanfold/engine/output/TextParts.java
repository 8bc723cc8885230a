package dev.fanfold.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.protocol.OutputSpec.Compression;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One folder's text, cut into parts that each start with the header.
 *
 * <p>A part is measured at the first line end after as many bytes as it still has room for, and ends there if it is
 * full. So the cuts depend on the text alone, and not on the portions in which it arrives.
 */
final class TextParts {
    private static final int FLUSH_BYTES = 192 << 10;

    /** Measuring flushes the compressor, so it is not done for less than this share of a part. */
    private static final int LEAST_STEP_SHARE = 16;

    private final PartStore store;
    private final String folder;
    private final byte[] header;
    private final Compression compression;
    private final long partBytes;
    private final TextBuilder buffer;
    private PartStore.@Nullable Part part;
    private String suffix;
    private boolean started;
    private long untilMeasured;
    private int drainAt;
    private long lines;
    private boolean raw;
    private boolean endsInMidLine;

    /** Borrows an empty buffer until {@link #finish}. */
    TextParts(
            PartStore store,
            String folder,
            String suffix,
            @Nullable String header,
            Compression compression,
            long partBytes,
            TextBuilder buffer) {
        this.store = store;
        this.folder = folder;
        this.suffix = suffix;
        this.header = header == null ? new byte[0] : (header + '\n').getBytes(UTF_8);
        this.compression = compression;
        this.partBytes = partBytes;
        this.buffer = buffer;
        measureAfter(partBytes - this.header.length);
    }

    TextBuilder buffer() {
        return buffer;
    }

    boolean hasText() {
        return started || buffer.length() > 0;
    }

    void endLine() {
        buffer.appendByte('\n');
        lines++;
        if (buffer.length() >= drainAt) {
            drain();
        }
    }

    /** Ends bytes that may hold any number of line ends. One text has either these or {@link #endLine}'s records. */
    void endRaw() {
        raw = true;
        if (buffer.length() >= drainAt) {
            drain();
        }
    }

    void changeSuffix(String other) {
        suffix = other;
        if (part != null) {
            part.changeSuffix(other + compression.suffix());
        }
    }

    /** Stores the rest. A text with no record gives one part. */
    void finish() {
        drain();
        try {
            if (part != null || !started) {
                endPart();
            }
        } catch (IOException e) {
            throw store.failure(e);
        }
    }

    private void drain() {
        byte[] bytes = buffer.text().array();
        int end = buffer.length();
        try {
            for (int from = 0; from < end; ) {
                int cut = nextMeasured(bytes, from, end);
                int to = cut < 0 ? end : cut;
                write(bytes, from, to);
                if (cut < 0) {
                    measureAfter(untilMeasured - (to - from));
                } else {
                    measure();
                }
                from = to;
            }
        } catch (IOException e) {
            throw store.failure(e);
        }
        buffer.clear();
    }

    /** Returns the place at which the part is next measured, or -1 if that lies after these bytes. */
    private int nextMeasured(byte[] bytes, int from, int end) {
        if (untilMeasured > end - from) {
            return -1;
        }
        if (!raw) {
            // A record may hold line ends. The buffer is drained at the end of the one that passes the mark.
            return end;
        }
        int lineEnd = Bytes.indexOf(bytes, from + (int) untilMeasured - 1, end, (byte) '\n');
        return lineEnd < 0 ? -1 : lineEnd + 1;
    }

    private void write(byte[] bytes, int from, int to) throws IOException {
        current().writer().write(bytes, from, to - from);
        if (raw) {
            lines += Bytes.count(bytes, from, to, (byte) '\n');
            endsInMidLine = bytes[to - 1] != '\n';
        }
    }

    private void measure() throws IOException {
        PartWriter writer = current().writer();
        writer.flush();
        long room = partBytes - writer.bytes();
        if (room > 0) {
            measureAfter(Math.max(room, partBytes / LEAST_STEP_SHARE));
        } else {
            endPart();
            measureAfter(partBytes - header.length);
        }
    }

    private void measureAfter(long bytes) {
        untilMeasured = Math.max(1, bytes);
        drainAt = (int) Math.min(untilMeasured, FLUSH_BYTES);
    }

    private PartStore.Part current() throws IOException {
        if (part == null) {
            part = store.start(folder, suffix, compression);
            started = true;
            part.writer().write(header, 0, header.length);
        }
        return part;
    }

    private void endPart() throws IOException {
        current().finish(lines + (endsInMidLine ? 1 : 0));
        part = null;
        lines = 0;
    }
}
