package dev.fanfold.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.Text;
import dev.fanfold.protocol.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows the files that are read as plain bytes, as their names ask, although a user may well expect their content. */
final class Lookalikes {
    static final String PARQUET =
            Counters.NOTE + "Parquet files read as raw bytes (convert, groupby, join and sort --by read their rows)";

    /** Zip, 7z, RAR, compress, lzop and the lz4 command's legacy format. */
    private static final List<Text> PACKED = List.of(
            signature("PK\3\4"),
            signature("7z\274\257"),
            signature("Rar!\32"),
            signature("\37\235"),
            signature("\211LZO"),
            signature("\2!L\30"));

    private static final Text TAR = signature("ustar");
    private static final int TAR_SIGNATURE_AT = 257;
    private static final int UTF_16_SAMPLE_BYTES = 8;

    private Lookalikes() {}

    /** Returns the name of the counter for a file that starts so, or null if it is none of these. */
    static @Nullable String noteOn(Text head) {
        if (isPacked(head)) {
            return Counters.NOTE + "packed files read as raw bytes (an archive is opened only if named .zip or .tar)";
        }
        return isUtf16(head) ? Counters.NOTE + "files that look like UTF-16 read as UTF-8 (see --encoding)" : null;
    }

    private static boolean isPacked(Text head) {
        for (Text signature : PACKED) {
            if (head.startsWith(signature)) {
                return true;
            }
        }
        return head.length() > TAR_SIGNATURE_AT
                && head.byteAt(TAR_SIGNATURE_AT - 1) == 0
                && new Text().set(head, TAR_SIGNATURE_AT, head.length()).startsWith(TAR);
    }

    /** Latin text has a zero in every other byte. */
    private static boolean isUtf16(Text head) {
        if (head.length() < UTF_16_SAMPLE_BYTES) {
            return false;
        }
        for (int at = 1; at < UTF_16_SAMPLE_BYTES; at++) {
            if ((head.byteAt(at) == 0) == (head.byteAt(at - 1) == 0)) {
                return false;
            }
        }
        return true;
    }

    private static Text signature(String bytes) {
        return Text.of(bytes.getBytes(ISO_8859_1));
    }
}
