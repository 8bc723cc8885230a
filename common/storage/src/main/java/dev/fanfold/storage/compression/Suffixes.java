package dev.fanfold.storage.compression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.protocol.RefusedException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Locale;
import java.util.Set;

/** Keeps a file that is named as compressed, but has no signature that Fanfold knows, from being read as raw bytes. */
public final class Suffixes {
    private static final Set<String> RECOGNISED = Set.of(".gz", ".bz2", ".xz", ".zst");
    private static final Set<String> HADOOPS = Set.of(".deflate", ".snappy", ".lz4", ".lzo", ".lzo_deflate");
    private static final Set<String> OTHERS = Set.of(".7z", ".br", ".lz", ".lzma", ".rar", ".sz", ".z", ".zz");
    private static final String PARQUET = "PAR1";

    private Suffixes() {}

    /**
     * Returns whether a file's name says that it is compressed and its head is neither text nor Parquet's. So
     * {@code train.br} may hold Breton, {@code page.gz} what a browser has already decompressed, and
     * {@code x.parquet.gz} compressed pages.
     */
    public static boolean looksCompressed(String name, byte[] head) {
        String suffix = suffix(name);
        return (RECOGNISED.contains(suffix) || HADOOPS.contains(suffix) || OTHERS.contains(suffix))
                && !isText(head)
                && !isParquet(head);
    }

    /**
     * Returns normally unless a file {@link #looksCompressed}.
     *
     * @throws DamagedDataException if the name is of a format that would have been recognised
     * @throws RefusedException if it is of a format that Fanfold does not read
     */
    public static void requirePlain(String name, byte[] head) throws DamagedDataException {
        if (!looksCompressed(name, head)) {
            return;
        }
        String suffix = suffix(name);
        if (RECOGNISED.contains(suffix)) {
            throw new DamagedDataException("It does not start as a " + suffix + " file does, so it is damaged");
        }
        throw new RefusedException("Fanfold cannot read the " + suffix + " format of " + name + ". "
                + (HADOOPS.contains(suffix) ? "If Hadoop wrote it, 'hadoop fs -text' unpacks it." : "Unpack it first.")
                + "\nFanfold reads gzip, bzip2, xz, zstd, lz4 frames, zip and tar.");
    }

    private static String suffix(String name) {
        return name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT);
    }

    private static boolean isParquet(byte[] head) {
        return new String(head, 0, Math.min(head.length, PARQUET.length()), UTF_8).equals(PARQUET);
    }

    private static boolean isText(byte[] head) {
        int length = Math.min(head.length, Compressions.HEAD_BYTES);
        for (int at = 0; at < length; at++) {
            if (head[at] >= 0 && head[at] < '\t') {
                return false;
            }
        }
        return !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(head, 0, length), CharBuffer.allocate(length), false)
                .isError();
    }
}
