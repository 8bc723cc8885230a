package dev.fanfold.storage.compression;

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

    static OutputStream gzip(OutputStream out) throws IOException {
        return new GZIPOutputStream(out, BUFFER_BYTES, true);
    }

    static OutputStream zstd(OutputStream out) throws IOException {
        return new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
    }
}
