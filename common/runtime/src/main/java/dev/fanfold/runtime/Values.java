package dev.fanfold.runtime;

import dev.fanfold.api.unstable.describe.Parsers;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Readers of options' values. Each throws {@link IllegalArgumentException} with an example of a right value. */
public final class Values {
    public static final Function<String, String> TEXT = text -> text;

    private static final List<String> SIZE_PREFIXES = List.of("", "k", "m", "g", "t");
    private static final Map<String, Long> MILLIS_BY_UNIT =
            Map.of("ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Values() {}

    public static Function<String, Integer> integer(int min, int max) {
        return text -> (int) Parsers.wholeNumber(text, min, max);
    }

    public static Function<String, Long> count() {
        return text -> Parsers.wholeNumber(text, 0, Long.MAX_VALUE);
    }

    /** Reads bytes, as in {@code 4096}, {@code 64k}, {@code 1.5GiB} or {@code 128MB}. Every unit is a power of 1024. */
    public static Function<String, Long> size(long minBytes, long maxBytes) {
        return text -> {
            String unit = unit(text);
            for (int power = 0; power < SIZE_PREFIXES.size(); power++) {
                String prefix = SIZE_PREFIXES.get(power);
                if (unit.equals(prefix) || unit.equals(prefix + "b") || (power > 0 && unit.equals(prefix + "ib"))) {
                    long bytes = scaled(text, 1L << (10 * power));
                    if (bytes >= minBytes && bytes <= maxBytes) {
                        return bytes;
                    }
                    if (bytes >= 0) {
                        String limit = bytes < minBytes
                                ? "under the least, " + Units.bytes(minBytes)
                                : "over the limit of " + Units.bytes(maxBytes);
                        throw new IllegalArgumentException("'" + text + "' is " + limit + ".");
                    }
                }
            }
            throw Parsers.refused(text, "a size, such as 4096, 64k, 128m or 2g");
        };
    }

    /** Reads a time above zero, as in {@code 500ms}, {@code 1.5h} or {@code 90}, which is seconds. */
    public static Duration duration(String text) {
        Long unitMillis = MILLIS_BY_UNIT.get(unit(text));
        long millis = unitMillis == null ? -1 : scaled(text, unitMillis);
        if (millis <= 0 || millis > Duration.ofDays(36_500).toMillis()) {
            throw Parsers.refused(text, "a duration, such as 500ms, 30s, 10m or 2h");
        }
        return Duration.ofMillis(millis);
    }

    /** Reads one of some constants by its name, in any letter case. */
    public static <E extends Enum<E>> Function<String, E> oneOf(List<E> choices) {
        return text -> Parsers.oneOf(text, choices);
    }

    /** Reads {@code NAME=VALUE}, where the value may be empty or hold further equals signs. */
    public static Map.Entry<String, String> assignment(String text) {
        int equals = text.indexOf('=');
        if (equals < 1) {
            throw Parsers.refused(text, "of the form NAME=VALUE");
        }
        return Map.entry(text.substring(0, equals), text.substring(equals + 1));
    }

    /** Reads the name of an encoding, and returns its canonical name. */
    public static String encoding(String text) {
        try {
            return Charset.forName(text).name();
        } catch (IllegalArgumentException e) {
            throw Parsers.refused(text, "a known encoding, such as UTF-8, UTF-16LE, ISO-8859-1 or windows-1252");
        }
    }

    private static int numberEnd(String text) {
        int end = 0;
        while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
            end++;
        }
        return end;
    }

    private static String unit(String text) {
        return text.substring(numberEnd(text)).strip().toLowerCase(Locale.ROOT);
    }

    /** Returns the number that starts a text times a factor, at most {@link Long#MAX_VALUE}, or -1 if there is none. */
    private static long scaled(String text, long factor) {
        try {
            return new BigDecimal(text.substring(0, numberEnd(text)))
                    .multiply(BigDecimal.valueOf(factor))
                    .min(BigDecimal.valueOf(Long.MAX_VALUE))
                    .longValue();
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
