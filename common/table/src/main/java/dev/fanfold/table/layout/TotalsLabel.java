package dev.fanfold.table.layout;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.RowWatch;
import dev.fanfold.table.value.Cell;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cell that calls its row a total.
 *
 * @param bare whether it says nothing else, as {@code Grand total} does and {@code North total} does not
 */
record TotalsLabel(int field, boolean bare) {
    static final RowWatch.Labels QUICK_TEST = TotalsLabel::mayBeIn;

    private static final int MAX_BYTES = 60;
    private static final Set<String> OTHER_WORDS = Set.of(
            "all",
            "overall",
            "sum",
            "summe",
            "gesamt",
            "insgesamt",
            "somme",
            "suma",
            "summa",
            "totaal",
            "totale",
            "totalt");
    private static final long LOWER_CASE = 0x20 * Bytes.LOW_BITS;

    /** Returns whether a range may hold a label. It reads up to ten bytes more, and is cheap enough for whole files. */
    private static boolean mayBeIn(byte[] bytes, int from, int to) {
        long found = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            long other = ((Bytes.getLong(bytes, at) | LOWER_CASE) ^ 'o' * Bytes.LOW_BITS)
                    | ((Bytes.getLong(bytes, at + 1) | LOWER_CASE) ^ 't' * Bytes.LOW_BITS)
                    | ((Bytes.getLong(bytes, at + 3) | LOWER_CASE) ^ 'l' * Bytes.LOW_BITS);
            found |= (other - Bytes.LOW_BITS) & ~other;
        }
        return (found & Bytes.HIGH_BITS) != 0;
    }

    /** Returns the first label in the row that a scanner is at, or null. */
    static @Nullable TotalsLabel in(CsvScanner row, Cell cell) {
        for (int field = 0; field < row.fieldCount(); field++) {
            if (row.mayHold(QUICK_TEST, field)) {
                row.read(field, cell);
                Text value = cell.text();
                if (value.length() <= MAX_BYTES
                        && Patterns.ANY.matcher(value.toString()).matches()) {
                    return new TotalsLabel(
                            field, Patterns.BARE.matcher(value.toString()).matches());
                }
            }
        }
        return null;
    }

    /** Returns whether a row has no label, and a first cell that is empty or only another word for a sum. */
    static boolean isVague(CsvScanner row, Cell cell) {
        row.read(0, cell);
        String first =
                cell.text().length() > MAX_BYTES ? "?" : cell.text().toString().strip();
        return (first.isEmpty() || OTHER_WORDS.contains(first.replace(":", "").toLowerCase(Locale.ROOT)))
                && in(row, cell) == null;
    }

    /** Is loaded at the first cell that needs it. */
    private static final class Patterns {
        static final String WORD = "(grand |sub[- ]?)?totals?";
        static final Pattern BARE = Pattern.compile("(?i)\\W*" + WORD + "\\W*");
        static final Pattern ANY = Pattern.compile("(?i)\\W*" + WORD + "(\\W.*)?|.* " + WORD + "\\W*");
    }
}
