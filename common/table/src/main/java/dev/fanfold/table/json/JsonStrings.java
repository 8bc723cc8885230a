package dev.fanfold.table.json;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.HexFormat;

/** Writes and decodes JSON's strings. */
public final class JsonStrings {
    static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private JsonStrings() {}

    /** Appends UTF-8 in quotes, with only the escapes that JSON needs. */
    public static void append(byte[] bytes, int from, int to, TextBuilder out) {
        out.appendByte('"');
        int start = from;
        for (int at = from; at < to; ) {
            // Bytes past the end read as zeros, which are special.
            long special = special(Bytes.getLong(bytes, at, to - at));
            at += Long.numberOfTrailingZeros(special) >>> 3;
            if (special != 0 && at < to) {
                appendEscape(bytes[at], out.append(bytes, start, at - start));
                start = ++at;
            }
        }
        out.append(bytes, start, to - start).appendByte('"');
    }

    public static void append(Text text, TextBuilder out) {
        append(text.array(), text.offset(), text.offset() + text.length(), out);
    }

    /** Marks the first quote, backslash or control character of a word. A borrow may mark later bytes wrongly. */
    static long special(long word) {
        long ones = Bytes.LOW_BITS;
        long special = ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones) | (word - ' ' * ones);
        return special & ~word & Bytes.HIGH_BITS;
    }

    private static void appendEscape(byte value, TextBuilder out) {
        int known = "\"\\\n\r\t".indexOf(value);
        if (known >= 0) {
            out.appendByte('\\').appendByte("\"\\nrt".charAt(known));
        } else {
            out.append("\\u00").append(HexFormat.of().toHexDigits(value));
        }
    }

    /** Decodes the inside of a checked string, and returns false if a surrogate lacks its partner. */
    static boolean unescape(byte[] bytes, int from, int to, TextBuilder out) {
        boolean whole = true;
        int at = from;
        for (int slash; (slash = Bytes.indexOf(bytes, at, to, (byte) '\\')) >= 0; ) {
            out.append(bytes, at, slash - at);
            if (bytes[slash + 1] != 'u') {
                out.append(ESCAPED.charAt(ESCAPES.indexOf(bytes[slash + 1])));
                at = slash + 2;
                continue;
            }
            char unit = unit(bytes, slash);
            int codePoint = unit;
            at = slash + 6;
            if (bytes[at] == '\\' && bytes[at + 1] == 'u' && Character.isSurrogatePair(unit, unit(bytes, at))) {
                codePoint = Character.toCodePoint(unit, unit(bytes, at));
                at += 6;
            } else if (Character.isSurrogate(unit)) {
                whole = false;
            }
            appendUtf8(codePoint, out);
        }
        out.append(bytes, at, to - at);
        return whole;
    }

    private static char unit(byte[] bytes, int slash) {
        int unit = 0;
        for (int i = slash + 2; i < slash + 6; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static void appendUtf8(int codePoint, TextBuilder out) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out.appendByte(following == 0 ? codePoint : 0xFF80 >> following | codePoint >> (6 * following));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            out.appendByte(0x80 | (codePoint >> shift & 0x3F));
        }
    }
}
