package dev.fanfold.table.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/** Rewrites a page's values in the plain encoding, so that no other needs loops of its own. */
final class RareEncodings {
    private static final int MAX_BLOCK_VALUES = 1 << 16;

    private final Node leaf;
    private final Buffer page;
    private final int entries;
    private final Buffer out;
    private int next;
    private int count;

    private RareEncodings(Node leaf, Buffer page, int from, int entries, Buffer out) {
        this.leaf = leaf;
        this.page = page;
        this.next = from;
        this.entries = entries;
        this.out = out.clear();
    }

    /** Takes a page of so many values and nulls, whose values start at {@code from}. */
    static void toPlain(Encoding encoding, Node leaf, Buffer page, int from, int entries, Buffer out) {
        RareEncodings values = new RareEncodings(leaf, page, from, entries, out);
        boolean numbers = leaf.storesNumbers();
        if (from == page.length) {
            return;
        }
        if (encoding == Encoding.BYTE_STREAM_SPLIT && leaf.width() > 0) {
            values.joinStreams();
        } else if (encoding == Encoding.DELTA_BINARY_PACKED && numbers) {
            values.numbers();
        } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && !numbers) {
            values.slices(false);
        } else if (encoding == Encoding.DELTA_BYTE_ARRAY && !numbers) {
            values.slices(true);
        } else {
            throw unfit(encoding);
        }
    }

    static Refusal unfit(Encoding encoding) {
        return Refusal.damaged("a page has the encoding " + encoding + ", which does not fit its type");
    }

    private void joinStreams() {
        int width = leaf.width();
        int length = page.length - next;
        if (length % width != 0) {
            throw Plain.endsEarly();
        }
        byte[] in = page.bytes;
        byte[] bytes = out.reserve(length);
        for (int stream = 0, from = next; stream < width; stream++) {
            for (int at = stream; at < length; at += width) {
                bytes[at] = in[from++];
            }
        }
        out.length = length;
    }

    private void numbers() {
        DeltaBinaryPackingValuesReader numbers = deltas();
        int width = leaf.width();
        out.reserve((long) count * width);
        for (int i = 0; i < count; i++) {
            out.put(numbers.readLong(), width);
        }
    }

    /** Reads values after their lengths, and perhaps after how much each shares with the one before. */
    private void slices(boolean shared) {
        DeltaBinaryPackingValuesReader prefixes = shared ? deltas() : null;
        int prefixCount = count;
        DeltaBinaryPackingValuesReader suffixes = deltas();
        if (shared && prefixCount != count) {
            throw Plain.endsEarly();
        }
        int width = leaf.width();
        for (int i = 0, lastLength = 0; i < count; i++) {
            int prefix = prefixes == null ? 0 : prefixes.readInteger();
            int suffix = suffixes.readInteger();
            boolean inside = (prefix | suffix) >= 0 && prefix <= lastLength && suffix <= page.length - next;
            if (!inside || (width > 0 && prefix + suffix != width)) {
                throw Refusal.damaged("a value's length is impossible");
            }
            int last = out.length - lastLength;
            lastLength = prefix + suffix;
            Limits.pageBytes((long) out.length + lastLength);
            out.put(lastLength, width == 0 ? Integer.BYTES : 0);
            out.put(out.bytes, last, prefix);
            out.put(page.bytes, next, suffix);
            next += suffix;
        }
    }

    /** Decodes the next run of deltas, and sets {@link #count}. The library allocates whatever their header says. */
    private DeltaBinaryPackingValuesReader deltas() {
        ByteBuffer bytes = ByteBuffer.wrap(page.bytes, next, page.length - next);
        try {
            ByteBufferInputStream header = ByteBufferInputStream.wrap(bytes.slice());
            int block = BytesUtils.readUnsignedVarInt(header);
            int miniBlocks = BytesUtils.readUnsignedVarInt(header);
            count = BytesUtils.readUnsignedVarInt(header);
            long most = Math.min(Limits.PAGE_BYTES / Long.BYTES, 1 + (long) block * bytes.remaining());
            if (block <= MAX_BLOCK_VALUES
                    && miniBlocks > 0
                    && miniBlocks <= block
                    && count <= Math.min(entries, most)) {
                ByteBufferInputStream in = ByteBufferInputStream.wrap(bytes.slice());
                DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
                reader.initFromPage(count, in);
                next += (int) in.position();
                return reader;
            }
        } catch (IOException | RuntimeException e) {
            throw Plain.endsEarly();
        }
        throw Refusal.damaged("the header of a page's deltas is impossible");
    }
}
