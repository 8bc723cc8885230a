package dev.fanfold.table.query;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Row;
import dev.fanfold.api.Text;
import dev.fanfold.table.batch.Numbers;
import dev.fanfold.table.value.Decimals;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A number that many others are compared with, exactly and without allocating. */
final class Threshold {
    private static final BigDecimal BEYOND_DIGITS = BigDecimal.valueOf(Decimals.powerOfTen(Type.COMPACT_DIGITS));

    private final BigDecimal number;

    /** For each scale, twice the number's digits at that scale. If it has more decimals, the odd number between. */
    private final long[] doubled = new long[Row.MAX_SCALE + 1];

    private long knownScales;

    private Threshold(BigDecimal number) {
        this.number = number;
    }

    /** Returns null unless a text is a number with a point, and with no unit or separators. */
    static @Nullable Threshold of(String text) {
        NumberParser parser = new NumberParser();
        for (int i = 0; i < text.length(); i++) {
            if ("0123456789+-.eE".indexOf(text.charAt(i)) < 0) {
                return null;
            }
        }
        BigDecimal number = parser.parse(Text.of(text), (byte) '.') ? parser.number() : null;
        return number == null ? null : new Threshold(number);
    }

    /** Compares a number with this one. */
    int compare(Numbers numbers, int index) {
        int scale = numbers.scales()[index];
        if (scale < 0) {
            return requireNonNull(numbers.get(index)).compareTo(number);
        }
        if ((knownScales >>> scale & 1) == 0) {
            BigDecimal digits = number.movePointRight(scale).min(BEYOND_DIGITS).max(BEYOND_DIGITS.negate());
            doubled[scale] = digits.setScale(0, RoundingMode.FLOOR).longValue()
                    + digits.setScale(0, RoundingMode.CEILING).longValue();
            knownScales |= 1L << scale;
        }
        return Long.compare(2 * numbers.digits()[index], doubled[scale]);
    }
}
