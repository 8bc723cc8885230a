package dev.fanfold.jobs.keys;

import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A part of a line and how to compare it, as {@code sort -k} takes them. Fields and bytes count from 1.
 *
 * @param lastField {@link #END_OF_LINE} if the key runs that far
 * @param lastByte of the last field; 0 for all of it
 */
public record KeySpec(int firstField, int firstByte, int lastField, int lastByte, Options options) {
    public static final int END_OF_LINE = Integer.MAX_VALUE;

    private static final Pattern NOTATION =
            Pattern.compile("(\\d+)(?:\\.(\\d+))?([a-zA-Z]*)(?:,(\\d+)(?:\\.(\\d+))?([a-zA-Z]*))?");

    /** The letters of a key: {@code n}, {@code r}, {@code f}, and {@code b} at either end. */
    public record Options(boolean numeric, boolean reverse, boolean foldCase, boolean trimFirst, boolean trimLast) {
        public static final Options NONE = new Options(false, false, false, false, false);

        /** Returns whether keys can compare equal although their bytes differ. */
        public boolean isLoose() {
            return numeric || foldCase || trimFirst || trimLast;
        }
    }

    /** Returns the key that is a line's first {@code count} fields. */
    public static KeySpec leadingFields(int count, Options options) {
        return new KeySpec(1, 1, count, 0, options);
    }

    /** Parses {@code F[.C][OPTS][,F[.C][OPTS]]}. A key with no letters of its own takes the inherited options. */
    public static KeySpec parse(String spec, Options inherited) {
        Matcher parts = NOTATION.matcher(spec);
        if (!parts.matches()) {
            throw refusal(spec, "write FIELD[.BYTE][LETTERS][,FIELD[.BYTE][LETTERS]], such as 2,2n");
        }
        String firstLetters = parts.group(3);
        String lastLetters = parts.group(6) == null ? "" : parts.group(6);
        String letters = firstLetters + lastLetters;
        for (int i = 0; i < letters.length(); i++) {
            if ("nrfb".indexOf(letters.charAt(i)) < 0) {
                throw refusal(spec, "'" + letters.charAt(i) + "' is none of the letters n, r, f and b");
            }
        }
        Options own = new Options(
                letters.contains("n"),
                letters.contains("r"),
                letters.contains("f"),
                firstLetters.contains("b"),
                lastLetters.contains("b"));
        KeySpec key = new KeySpec(
                number(parts.group(1), 1),
                number(parts.group(2), 1),
                number(parts.group(4), END_OF_LINE),
                number(parts.group(5), 0),
                letters.isEmpty() ? inherited : own);
        if (key.firstField == 0 || key.firstByte == 0 || key.lastField == 0) {
            throw refusal(spec, "fields and bytes are counted from 1");
        }
        return key;
    }

    /** Returns this key, ending with its first field unless it names a last one. */
    public KeySpec withinOneFieldByDefault() {
        return lastField == END_OF_LINE ? new KeySpec(firstField, firstByte, firstField, 0, options) : this;
    }

    /**
     * Points {@code key} at this key's part of a line, which may be empty, and returns it.
     *
     * @param separator null if a field is a run of blanks and the other bytes after it
     */
    public Text cut(Text line, @Nullable Separator separator, Text key) {
        int start = place(line, separator, firstField, options.trimFirst, firstByte - 1);
        int end;
        if (lastField == END_OF_LINE) {
            end = line.length();
        } else if (lastByte > 0) {
            end = place(line, separator, lastField, options.trimLast, lastByte);
        } else {
            end = separator == null ? skipWords(line, lastField) : separator.endOfFields(line, lastField);
        }
        return key.set(line, start, Math.max(start, end));
    }

    private static int place(Text line, @Nullable Separator separator, int field, boolean trim, int bytes) {
        int at = separator == null ? skipWords(line, field - 1) : separator.skipFields(line, field - 1);
        if (trim) {
            at = skipBlanks(line, at);
        }
        return at + Math.min(bytes, line.length() - at);
    }

    private static int skipWords(Text line, int count) {
        int at = 0;
        for (int word = 0; word < count && at < line.length(); word++) {
            at = skipBlanks(line, at);
            while (at < line.length() && !isBlank(line.byteAt(at))) {
                at++;
            }
        }
        return at;
    }

    static int skipBlanks(Text line, int from) {
        int at = from;
        while (at < line.length() && isBlank(line.byteAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(byte value) {
        return value == ' ' || value == '\t';
    }

    /** No line has as many fields or bytes as the largest int, so larger numbers mean the same. */
    private static int number(@Nullable String digits, int fallback) {
        return digits == null ? fallback : (int) Double.parseDouble(digits);
    }

    private static UsageException refusal(String spec, String reason) {
        return new UsageException("Cannot use the key '" + spec + "': " + reason + ".");
    }
}
