package dev.fanfold.storage.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** Every use of a compression library, in one class that only compressed files load. */
final class Libraries {
    private static final int BUFFER_BYTES = 128 << 10;

    private static final int FASTEST_ZSTD_LEVEL = 1;

    private Libraries() {}

    static InputStream decompress(CompressionFormat format, InputStream stored) throws IOException {
        InputStream buffered = new BufferedInputStream(stored, BUFFER_BYTES);
        return switch (format) {
            // The JDK's own reader stops without an error at a later member whose header is damaged.
            case GZIP -> new PaddedMembers(buffered, GzipCompressorInputStream::new);
            case BZIP2 -> new PaddedMembers(buffered, BZip2CompressorInputStream::new);
            case XZ -> new XZInputStream(buffered);
            case LZ4 ->
                new FramedLZ4CompressorInputStream(buffered, true) {
                    /** The library ends at a block of which only the length is left, and sees that at the next read. */
                    @Override
                    public int read(byte[] into, int offset, int length) throws IOException {
                        int count = super.read(into, offset, length);
                        return count >= 0 ? count : super.read(into, offset, length);
                    }
                };
            case ZSTD -> new ZstdInputStreamNoFinalizer(buffered);
        };
    }

    static int maxPackedBytes(int length) {
        return (int) Zstd.compressBound(length);
    }

    static int packBlock(byte[] bytes, int from, int length, byte[] into) {
        return (int) Zstd.compressByteArray(into, 0, into.length, bytes, from, length, FASTEST_ZSTD_LEVEL);
    }

    static int unpackedBytes(byte[] packed, int length) {
        return (int) Zstd.getFrameContentSize(packed, 0, length);
    }

    static void unpackBlock(byte[] packed, int length, byte[] into) throws IOException {
        try {
            Zstd.decompressByteArray(into, 0, into.length, packed, 0, length);
        } catch (ZstdException e) {
            throw new IOException("A block cannot be decompressed: " + e.getMessage(), e);
        }
    }

    static OutputStream gzip(OutputStream out) throws IOException {
        return new GZIPOutputStream(out, BUFFER_BYTES, true);
    }

    static OutputStream zstd(OutputStream out) throws IOException {
        return new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
    }
}
