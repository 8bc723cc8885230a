package dev.fanfold.jobs.checksum;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One line of a checksum list: {@code hex  name}, {@code hex *name} or {@code MD5 (name) = hex}. A backslash at its
 * start says that the name's backslashes, LFs and CRs are written {@code \\}, {@code \n} and {@code \r}.
 *
 * @param hex the digest, whose length tells the algorithm
 * @param name the name's bytes, one to a character
 */
record SumLine(Algorithm algorithm, String hex, String name) {
    private static final String ESCAPED = "\\\n\r";
    private static final String ESCAPES = "\\nr";
    private static final String HEX_DIGITS = "0123456789abcdef";

    static void format(Text digest, Text name, TextBuilder out) {
        boolean escaped = false;
        for (int i = 0; i < name.length() && !escaped; i++) {
            byte next = name.byteAt(i);
            escaped = next == '\\' || next == '\n' || next == '\r';
        }
        if (escaped) {
            out.append('\\');
        }
        for (int i = 0; i < digest.length(); i++) {
            int value = digest.byteAt(i);
            out.append(HEX_DIGITS.charAt(value >> 4 & 0xF)).append(HEX_DIGITS.charAt(value & 0xF));
        }
        appendName(name, escaped, out.append(' ').append(' '));
    }

    /** Appends a line of a check's report. As in GNU's, a name is escaped only if it would break the line. */
    static void formatVerdict(Text name, String verdict, TextBuilder out) {
        boolean escaped = name.indexOf((byte) '\n', 0) >= 0;
        appendName(name, escaped, escaped ? out.append('\\') : out);
        out.append(": ").append(verdict);
    }

    private static void appendName(Text name, boolean escaped, TextBuilder out) {
        if (!escaped) {
            out.append(name);
            return;
        }
        for (int i = 0; i < name.length(); i++) {
            int special = ESCAPED.indexOf(name.byteAt(i) & 0xFF);
            if (special < 0) {
                out.appendByte(name.byteAt(i));
            } else {
                out.append('\\').append(ESCAPES.charAt(special));
            }
        }
    }

    /** Reads a line that has one byte to a character and no line end, and returns null if it is damaged. */
    static @Nullable SumLine parse(String text) {
        String line = withoutIndent(text);
        boolean escaped = line.startsWith("\\");
        line = escaped ? line.substring(1) : line;
        SumLine parsed = parseTagged(line);
        parsed = parsed != null ? parsed : parsePlain(line);
        if (parsed == null || parsed.name.isEmpty() || parsed.name.indexOf('\0') >= 0) {
            return null;
        }
        String name = escaped ? unescape(parsed.name) : parsed.name;
        return name == null ? null : new SumLine(parsed.algorithm, parsed.hex, name);
    }

    private static @Nullable SumLine parseTagged(String line) {
        int open = line.indexOf('(');
        int close = line.lastIndexOf(')');
        String rest = withoutIndent(line.substring(close + 1));
        if (open < 0 || close < open || !rest.startsWith("=")) {
            return null;
        }
        SumLine parsed = of(withoutIndent(rest.substring(1)), line.substring(open + 1, close));
        return parsed != null && line.substring(0, open).strip().equals(parsed.algorithm.name()) ? parsed : null;
    }

    private static @Nullable SumLine parsePlain(String line) {
        int end = 0;
        while (end < line.length() && !isBlank(line.charAt(end))) {
            end++;
        }
        if (end == line.length()) {
            return null;
        }
        // BSD's "md5 -r" leaves out the second separator, which marks text or binary mode.
        boolean marked = end + 2 < line.length() && (line.charAt(end + 1) == ' ' || line.charAt(end + 1) == '*');
        return of(line.substring(0, end), line.substring(end + (marked ? 2 : 1)));
    }

    private static @Nullable SumLine of(String hex, String name) {
        for (int i = 0; i < hex.length(); i++) {
            if (!HexFormat.isHexDigit(hex.charAt(i))) {
                return null;
            }
        }
        Algorithm algorithm = Algorithm.withHexDigits(hex.length());
        return algorithm == null ? null : new SumLine(algorithm, hex, name);
    }

    private static @Nullable String unescape(String name) {
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at < name.length(); ) {
            char next = name.charAt(at++);
            if (next == '\\') {
                int special = at < name.length() ? ESCAPES.indexOf(name.charAt(at++)) : -1;
                if (special < 0) {
                    return null;
                }
                next = ESCAPED.charAt(special);
            }
            plain.append(next);
        }
        return plain.toString();
    }

    static String withoutIndent(String text) {
        int start = 0;
        while (start < text.length() && isBlank(text.charAt(start))) {
            start++;
        }
        return text.substring(start);
    }

    private static boolean isBlank(char character) {
        return character == ' ' || character == '\t';
    }

    Text nameBytes() {
        return Text.of(name.getBytes(ISO_8859_1));
    }
}
