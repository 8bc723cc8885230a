package dev.fanfold.table.json;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.HexFormat;

/** Writes and decodes JSON's strings. */
public final class JsonStrings {
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    /** What each of the {@link #ESCAPES} stands for, and 0 for any other byte. */
    private static final byte[] MEANINGS = new byte[256];

    static {
        for (int i = 0; i < ESCAPES.length(); i++) {
            MEANINGS[ESCAPES.charAt(i)] = (byte) ESCAPED.charAt(i);
        }
    }

    private JsonStrings() {}

    /** Returns whether a backslash and this byte are a whole escape. */
    static boolean endsEscape(byte letter) {
        return MEANINGS[letter & 0xFF] != 0;
    }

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

    /**
     * Passes over a string's inside for as long as it has only the commonest escapes, with no branch for each. Returns a place
     * near the first other special byte, and not inside an escape.
     */
    static int skipUsual(byte[] bytes, int from) {
        long carry = 0;
        for (int at = from; ; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at);
            long ascii = word & ~Bytes.HIGH_BITS;
            long noQuote = unlike(ascii, '"');
            long unusual = (noQuote & unlike(ascii, 'n') & unlike(ascii, 't') & unlike(ascii, 'r')) | word;
            long plain = (noQuote & (ascii + (0x80 - ' ') * Bytes.LOW_BITS)) | word;
            long slashes = ~(unlike(ascii, '\\') | word) & Bytes.HIGH_BITS;
            long escaped = slashes << Byte.SIZE | carry;
            if (((escaped & unusual) | (~(escaped | plain) & Bytes.HIGH_BITS)) != 0) {
                return at - (int) (carry >>> 7);
            }
            carry = slashes >>> 56;
        }
    }

    /** Sets the high bit of each of eight ASCII bytes that is not a character. */
    private static long unlike(long ascii, char character) {
        return (ascii ^ character * Bytes.LOW_BITS) + ~Bytes.HIGH_BITS;
    }

    /** Decodes the inside of a checked string, and returns false if a surrogate lacks its partner. */
    static boolean unescape(byte[] bytes, int from, int to, TextBuilder out) {
        // What is decoded is never longer, so it overwrites a copy.
        int end = out.length();
        byte[] target = out.append(bytes, from, to - from).text().array();
        boolean whole = true;
        for (int at = from; at < to; ) {
            if (bytes[at] != '\\' || bytes[at + 1] != 'u') {
                long places = unescapeSimple(bytes, at, to, target, end);
                at = (int) (places >>> Integer.SIZE);
                end = (int) places;
                continue;
            }
            char unit = unit(bytes, at);
            int codePoint = unit;
            at += 6;
            if (bytes[at] == '\\' && bytes[at + 1] == 'u' && Character.isSurrogatePair(unit, unit(bytes, at))) {
                codePoint = Character.toCodePoint(unit, unit(bytes, at));
                at += 6;
            } else if (Character.isSurrogate(unit)) {
                whole = false;
            }
            end = writeUtf8(codePoint, target, end);
        }
        out.truncate(end);
        return whole;
    }

    /** Decodes up to an escape by number, and returns the places in the source and the target as the halves of a long. */
    private static long unescapeSimple(byte[] bytes, int from, int to, byte[] target, int start) {
        int at = from;
        int end = start;
        // After each escape of a block it copies a block's length again, which spares a branch on how far the next one
        // is.
        while (at < to - 2 * Long.SIZE - 1) {
            int block = at;
            System.arraycopy(bytes, at, target, end, Long.SIZE);
            for (long slashes = Bytes.maskOf(bytes, block, (byte) '\\'); slashes != 0; ) {
                int slash = block + Long.numberOfTrailingZeros(slashes);
                end += slash - at;
                if (bytes[slash + 1] == 'u') {
                    return (long) slash << Integer.SIZE | end;
                }
                target[end++] = MEANINGS[bytes[slash + 1]];
                at = slash + 2;
                slashes &= -4L << (slash - block);
                System.arraycopy(bytes, at, target, end, Long.SIZE);
            }
            int rest = Math.max(0, block + Long.SIZE - at);
            at += rest;
            end += rest;
        }
        while (true) {
            int slash = Bytes.indexOf(bytes, at, to, (byte) '\\');
            int plain = (slash < 0 ? to : slash) - at;
            System.arraycopy(bytes, at, target, end, plain);
            at += plain;
            end += plain;
            if (slash < 0 || bytes[slash + 1] == 'u') {
                return (long) at << Integer.SIZE | end;
            }
            target[end++] = MEANINGS[bytes[slash + 1]];
            at += 2;
        }
    }

    private static char unit(byte[] bytes, int slash) {
        int unit = 0;
        for (int i = slash + 2; i < slash + 6; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    /** Returns the place after the character. */
    private static int writeUtf8(int codePoint, byte[] target, int from) {
        int following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        int at = from;
        target[at++] = (byte) (following == 0 ? codePoint : 0xFF80 >> following | codePoint >> (6 * following));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            target[at++] = (byte) (0x80 | (codePoint >> shift & 0x3F));
        }
        return at;
    }
}
