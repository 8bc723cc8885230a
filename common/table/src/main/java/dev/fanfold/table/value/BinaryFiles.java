package dev.fanfold.table.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.read.Source;
import java.util.List;

/** Names the files that are given for a table though they are no text. */
public final class BinaryFiles {
    private static final int SAMPLE_BYTES = 512;
    private static final String EXPORT = "Export its rows as CSV, JSON Lines or Parquet.";

    private record Kind(String signature, String description) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "PK\3\4",
                    "an Excel or OpenDocument workbook, or another zip archive. Save the sheet as CSV; an archive is"
                            + " read if its name ends in .zip."),
            new Kind(
                    "\u00D0\u00CF\u0011\u00E0",
                    "an Excel workbook of the older kind (.xls), or another Office file. Save the sheet as CSV."),
            new Kind("PAR1\u0015", "a Parquet file. In Java, parquet() and rows() read those."),
            new Kind("ARROW1\0", "an Arrow or Feather file. " + EXPORT),
            new Kind("Obj\1", "an Avro file. " + EXPORT),
            new Kind("SQLite format 3\0", "an SQLite database. " + EXPORT),
            new Kind("%PDF-", "a PDF document. Leave it out of the input."));

    private BinaryFiles() {}

    /** Takes the first bytes of a file, and throws if they are not those of a text. */
    public static void refuse(Source source, byte[] bytes, int length) {
        String start = new String(bytes, 0, Math.min(length, SAMPLE_BYTES), ISO_8859_1);
        for (Kind kind : KINDS) {
            if (start.startsWith(kind.signature)) {
                throw Messages.failure(source, "this is " + kind.description);
            }
        }
        if (length >= 4 && isZeroEvery2(bytes, 0) != isZeroEvery2(bytes, 1)) {
            throw Messages.failure(
                    source,
                    "every other byte at its start is zero. If it is text, add --encoding UTF-16"
                            + (bytes[0] == 0 ? "BE." : "LE."));
        }
        // The sample may end inside a character.
        int invalid = start.indexOf(0) < 0 ? -1 : Utf8.firstInvalid(bytes, 0, start.length());
        if (start.startsWith("\0\0") || (invalid >= 0 && invalid < SAMPLE_BYTES - Integer.BYTES)) {
            throw Messages.failure(
                    source,
                    "this is a binary file, and not CSV, TSV, JSON Lines or Parquet. Leave it out of the input.");
        }
    }

    private static boolean isZeroEvery2(byte[] bytes, int first) {
        return bytes[first] == 0 && bytes[first + 2] == 0;
    }
}
