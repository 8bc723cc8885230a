package dev.fanfold.storage.compression;

import dev.fanfold.protocol.OutputSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;

/** Recognises compressed files by their first bytes, never by name. Plain files load no compression library. */
public final class Compressions {
    /** How much of a file's start tells its format. */
    public static final int HEAD_BYTES = 16;

    private Compressions() {}

    /** Returns whether a file that starts with these bytes is gzip, bzip2, xz, zstd or lz4. */
    public static boolean isCompressed(byte[] head, int length) {
        return CompressionFormat.of(head, length) != null;
    }

    /**
     * Returns the content of all members of a compressed file. Reading one that is truncated or damaged throws an
     * {@link IOException} that says so.
     *
     * @param stored the whole file, from its first byte and so including the head; it may be read on another thread, and closing the result closes it
     */
    public static InputStream decompress(InputStream stored, byte[] head, int length) throws IOException {
        return new InBackground(DecompressingStream.open(
                Objects.requireNonNull(CompressionFormat.of(head, length), "the file is not compressed"), stored));
    }

    /**
     * Returns a stream that compresses into {@code out}. Closing it writes the last bytes and leaves {@code out} open,
     * so that an object can then be committed. Flushing it passes on all that it has taken.
     */
    public static OutputStream compress(OutputStream out, OutputSpec.Compression compression) throws IOException {
        OutputStream kept = new KeptOpen(out);
        return switch (compression) {
            case NONE -> kept;
            case GZIP -> Libraries.gzip(kept);
            case ZSTD -> Libraries.zstd(kept);
        };
    }

    /** Returns how much room {@link #packBlock} needs for so many bytes. */
    public static int maxPackedBytes(int length) {
        return Libraries.maxPackedBytes(length);
    }

    /** Compresses some bytes into one zstd frame, for speed rather than size, and returns its length. */
    public static int packBlock(byte[] bytes, int from, int length, byte[] into) {
        return Libraries.packBlock(bytes, from, length, into);
    }

    /** Returns how many bytes {@link #packBlock} made a frame of. */
    public static int unpackedBytes(byte[] packed, int length) {
        return Libraries.unpackedBytes(packed, length);
    }

    public static void unpackBlock(byte[] packed, int length, byte[] into) throws IOException {
        Libraries.unpackBlock(packed, length, into);
    }

    private static final class KeptOpen extends OutputStream {
        private final OutputStream out;

        KeptOpen(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int oneByte) throws IOException {
            out.write(oneByte);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
        }
    }
}
