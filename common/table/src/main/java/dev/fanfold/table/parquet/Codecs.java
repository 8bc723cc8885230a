package dev.fanfold.table.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Compresses and decompresses pages. Each library is loaded at its first use. */
final class Codecs {
    private static final int STREAM_BUFFER_BYTES = 32 << 10;
    private static final int ZSTD_LEVEL = 3;

    private Codecs() {}

    static CompressionCodec named(String name) {
        return switch (name) {
            case "" -> CompressionCodec.SNAPPY;
            case "gzip" -> CompressionCodec.GZIP;
            case "zstd" -> CompressionCodec.ZSTD;
            default -> throw new IllegalArgumentException("Parquet is not written with " + name + ".");
        };
    }

    /** Appends the first bytes of an array, compressed. */
    static void compress(CompressionCodec codec, byte[] bytes, int length, Buffer out) throws IOException {
        try {
            shrink(codec, bytes, length, out);
        } catch (LinkageError | SnappyError e) {
            throw unloadable(codec, e);
        }
    }

    private static IOException unloadable(CompressionCodec codec, Error cause) {
        return new IOException(
                "The native library for " + codec + " cannot be loaded from " + System.getProperty("java.io.tmpdir")
                        + ". Name a directory where programs can be written and run, with -Djava.io.tmpdir=DIR in"
                        + " FANFOLD_JAVA_OPTS.",
                cause);
    }

    private static void shrink(CompressionCodec codec, byte[] bytes, int length, Buffer out) throws IOException {
        switch (codec) {
            case SNAPPY -> {
                out.reserve(Snappy.maxCompressedLength(length));
                out.length += Snappy.compress(bytes, 0, length, out.bytes, out.length);
            }
            case ZSTD -> {
                int room = (int) Zstd.compressBound(length);
                out.reserve(room);
                out.length += (int) Zstd.compressByteArray(out.bytes, out.length, room, bytes, 0, length, ZSTD_LEVEL);
            }
            case GZIP -> {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream gzip = new GZIPOutputStream(packed, STREAM_BUFFER_BYTES)) {
                    gzip.write(bytes, 0, length);
                }
                out.put(packed.toByteArray(), 0, packed.size());
            }
            default -> throw new IllegalArgumentException("Parquet is not written with " + codec + ".");
        }
    }

    /** Appends what some bytes stand for, which must be {@code size} bytes. */
    static void decompress(CompressionCodec codec, byte[] bytes, int from, int length, Buffer out, int size)
            throws IOException {
        if (codec == CompressionCodec.LZO) {
            throw new Refusal("it is compressed with LZO, which is not read. Write the file with snappy or zstd.");
        }
        long found;
        try {
            found = expand(codec, bytes, from, length, out.reserve(size), out.length, size);
        } catch (IOException | RuntimeException e) {
            found = -1;
        } catch (LinkageError | SnappyError e) {
            throw unloadable(codec, e);
        }
        if (found != size) {
            throw Refusal.damaged("a page cannot be decompressed");
        }
        out.length += size;
    }

    private static long expand(CompressionCodec codec, byte[] in, int from, int length, byte[] out, int at, int size)
            throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> {
                System.arraycopy(in, from, out, at, Math.min(length, size));
                yield length;
            }
            // The library writes as many bytes as its input says, whatever the room.
            case SNAPPY ->
                Snappy.uncompressedLength(in, from, length) == size ? Snappy.uncompress(in, from, length, out, at) : -1;
            case ZSTD -> Zstd.decompressByteArray(out, at, size, in, from, length);
            case GZIP ->
                drain(
                        new GZIPInputStream(new ByteArrayInputStream(in, from, length), STREAM_BUFFER_BYTES),
                        out,
                        at,
                        size);
            case BROTLI -> drain(new BrotliInputStream(new ByteArrayInputStream(in, from, length)), out, at, size);
            case LZ4_RAW -> lz4(in, from, length, out, at, size);
            // Under this name Hadoop frames its blocks, and early releases of Arrow did not.
            case LZ4 -> hadoopLz4(in, from, length, out, at, size) ? size : lz4(in, from, length, out, at, size);
            case LZO -> -1;
        };
    }

    private static int drain(InputStream stream, byte[] out, int at, int size) throws IOException {
        try (stream) {
            int count = stream.readNBytes(out, at, size);
            return stream.read() < 0 ? count : -1;
        }
    }

    private static int lz4(byte[] in, int from, int length, byte[] out, int at, int room) {
        return LZ4Factory.safeInstance().safeDecompressor().decompress(in, from, length, out, at, room);
    }

    /** Reads frames, each of which has its size and then blocks after their lengths. Returns whether that is all. */
    private static boolean hadoopLz4(byte[] bytes, int start, int total, byte[] out, int at, int size) {
        ByteBuffer in = ByteBuffer.wrap(bytes, start, total);
        int done = 0;
        try {
            while (in.hasRemaining()) {
                for (int frameEnd = done + in.getInt(); done < frameEnd; ) {
                    int length = in.getInt();
                    int from = in.position();
                    in.position(from + length);
                    done += lz4(bytes, from, length, out, at + done, size - done);
                }
            }
        } catch (RuntimeException e) {
            return false;
        }
        return done == size;
    }
}
