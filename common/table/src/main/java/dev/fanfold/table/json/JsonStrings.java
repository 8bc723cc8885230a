package dev.fanfold.table.json;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.HexFormat;

/** Writes JSON's strings. */
public final class JsonStrings {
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
}
