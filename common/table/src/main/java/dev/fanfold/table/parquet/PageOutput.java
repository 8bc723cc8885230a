package dev.fanfold.table.parquet;

import dev.fanfold.table.value.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Compresses the pages of all of a file's leaves, and lends them the room in which to make one. */
final class PageOutput {
    final CompressionCodec codec;
    final Buffer body = new Buffer();
    final Column scratch = new Column();

    private final Buffer packed = new Buffer();
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();

    /**
     * A page as it is stored, with its header.
     *
     * @param rawBytes its size without compression
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Page(byte[] bytes, int rawBytes) {}

    PageOutput(CompressionCodec codec) {
        this.codec = codec;
    }

    /** Gives a header its sizes and checksum. */
    Page page(PageHeader header, Buffer content) throws IOException {
        int size = Limits.pageBytes(content.length);
        int stored = compressedSize(content, size);
        header.setUncompressed_page_size(size)
                .setCompressed_page_size(stored)
                .setCrc(PageInput.checksum(packed.bytes, 0, stored));
        head.reset();
        Util.writePageHeader(header, head);
        byte[] bytes = Arrays.copyOf(head.toByteArray(), head.size() + stored);
        System.arraycopy(packed.bytes, 0, bytes, head.size(), stored);
        return new Page(bytes, head.size() + size);
    }

    int compressedSize(Buffer content, int length) throws IOException {
        Codecs.compress(codec, content.bytes, length, packed.clear());
        return packed.length;
    }
}
