package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.parquet.RowGroup.Chunk;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/** The pages of one chunk after another. It fetches a range at a time, and keeps no stream open in between. */
final class PageInput {
    private static final int LIKELY_HEADER_BYTES = 256;
    private static final int MAX_HEADER_BYTES = 16 << 20;

    /** A page that claims more must have the footer's word for it. */
    private static final int PLAUSIBLE_PAGE_BYTES = 8 << 20;

    private final Source source;
    private final int rangeBytes;
    private final Buffer window = new Buffer();
    private Chunk chunk = new Chunk(0, 0, 0, 0, CompressionCodec.UNCOMPRESSED);
    private long windowStart;
    private long position;

    PageInput(Source source, int rangeBytes) {
        this.source = source;
        this.rangeBytes = rangeBytes;
    }

    static void append(Source source, long from, long to, Buffer into) throws IOException {
        int count = (int) (to - from);
        try (InputStream in = source.open(from, to)) {
            if (in.readNBytes(into.reserve(count), into.length, count) < count) {
                throw new EOFException(source.file().name() + " has become shorter.");
            }
        }
        into.length += count;
    }

    void start(Chunk next) {
        chunk = next;
        position = next.start();
        windowStart = position;
        window.clear();
    }

    /** Reads the next page's header. Then {@link #skip} or {@link #read} must follow. */
    PageHeader header() throws IOException {
        long left = chunk.end() - position;
        for (int wanted = LIKELY_HEADER_BYTES; ; wanted *= 16) {
            int count = (int) Math.min(wanted, left);
            int at = fetch(count);
            PageHeader header = new PageHeader();
            int length = Thrift.read(header, window.bytes, at, count);
            if (length >= 0) {
                position += length;
                if (header.compressed_page_size < 0 || header.compressed_page_size > left - length) {
                    throw Refusal.damaged("a page ends outside its column");
                }
                return header;
            }
            if (count == left || count >= MAX_HEADER_BYTES) {
                throw Refusal.damaged(left == 0 ? "pages are missing" : "a page's header cannot be decoded");
            }
        }
    }

    void skip(PageHeader header) {
        position += header.compressed_page_size;
    }

    /** Puts a page's bytes, decompressed, in place of a buffer's. */
    void read(PageHeader header, Buffer into) throws IOException {
        int stored = header.compressed_page_size;
        int size = header.uncompressed_page_size;
        DataPageHeaderV2 second = header.data_page_header_v2;
        long levels = second == null
                ? 0
                : Integer.toUnsignedLong(second.repetition_levels_byte_length)
                        + Integer.toUnsignedLong(second.definition_levels_byte_length);
        if (levels > Math.min(stored, size) || size > Math.max(PLAUSIBLE_PAGE_BYTES, chunk.rawBytes())) {
            throw Refusal.damaged("a page's sizes are impossible");
        }
        Limits.pageBytes(Math.max(size, stored));
        int at = fetch(stored);
        if (header.isSetCrc() && header.crc != checksum(window.bytes, at, stored)) {
            throw Refusal.damaged("a page does not match its checksum");
        }
        int plain = (int) levels;
        into.clear().reserve(size);
        into.put(window.bytes, at, plain);
        CompressionCodec codec = second == null || second.is_compressed ? chunk.codec() : CompressionCodec.UNCOMPRESSED;
        if (size > plain) {
            Codecs.decompress(codec, window.bytes, at + plain, stored - plain, into, size - plain);
        }
        skip(header);
    }

    static int checksum(byte[] bytes, int from, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }

    /** Brings so many bytes from the position on into the window, and returns their place there. */
    private int fetch(int count) throws IOException {
        long windowEnd = windowStart + window.length;
        if (count > 0 && position + count > windowEnd) {
            int kept = (int) Math.max(0, windowEnd - position);
            System.arraycopy(window.bytes, window.length - kept, window.bytes, 0, kept);
            window.length = kept;
            windowStart = position;
            long end = position + Math.max(count + LIKELY_HEADER_BYTES, kept + rangeBytes);
            append(source, position + kept, Math.min(end, chunk.end()), window);
        }
        return count == 0 ? 0 : (int) (position - windowStart);
    }
}
