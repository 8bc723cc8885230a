package dev.fanfold.jobs.keys;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/**
 * Encodes the number that a key starts with, as {@code sort -n} reads it: blanks, an optional minus, and decimal digits
 * of any length with an optional point. A key without one is zero.
 *
 * <pre>
 * 80+n          d d d ...   00 01     n digits before the point, n &lt; 127
 * FF n n n n n  d d d ...   00 01     more of them: n in five bytes of seven bits, each with its high bit set
 * </pre>
 *
 * Each {@code d} is one more than the value of two digits; zeros that lead the number or end its fraction are dropped.
 * A negative number has all its bits inverted.
 */
final class NumericKey {
    private static final int HIGH_BIT = 0x80;
    private static final int LONG_FORM = 0x7F;

    private NumericKey() {}

    static void append(Text key, TextBuilder out) {
        int whole = KeySpec.skipBlanks(key, 0);
        boolean minus = has(key, whole, '-');
        if (minus) {
            whole++;
        }
        while (has(key, whole, '0')) {
            whole++;
        }
        int point = skipDigits(key, whole);
        int end = point;
        if (has(key, point, '.')) {
            end = skipDigits(key, point + 1);
            while (has(key, end - 1, '0')) {
                end--;
            }
        }
        int start = out.length();
        appendMagnitude(point - whole, out);
        int digitsStart = out.length();
        appendDigits(key, whole, end, out);
        boolean zero = out.length() == digitsStart;
        out.appendByte(0).appendByte(1);
        if (minus && !zero) {
            out.invert(start);
        }
    }

    /** Returns whether the encoded number that starts with this byte has its bits inverted. */
    static boolean isInverted(byte first) {
        return (first & HIGH_BIT) == 0;
    }

    private static void appendMagnitude(int digits, TextBuilder out) {
        out.appendByte(HIGH_BIT | Math.min(digits, LONG_FORM));
        if (digits >= LONG_FORM) {
            for (int shift = 28; shift >= 0; shift -= 7) {
                out.appendByte(HIGH_BIT | (digits >>> shift));
            }
        }
    }

    private static void appendDigits(Text key, int from, int to, TextBuilder out) {
        int tens = -1;
        for (int i = from; i < to; i++) {
            byte value = key.byteAt(i);
            if (value == '.') {
                continue;
            }
            if (tens < 0) {
                tens = 10 * (value - '0');
            } else {
                out.appendByte(1 + tens + value - '0');
                tens = -1;
            }
        }
        if (tens >= 0) {
            out.appendByte(1 + tens);
        }
    }

    private static int skipDigits(Text key, int from) {
        int at = from;
        while (at < key.length() && key.byteAt(at) >= '0' && key.byteAt(at) <= '9') {
            at++;
        }
        return at;
    }

    private static boolean has(Text key, int at, char wanted) {
        return at < key.length() && key.byteAt(at) == wanted;
    }
}
