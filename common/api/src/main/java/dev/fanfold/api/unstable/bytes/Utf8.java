package dev.fanfold.api.unstable.bytes;

import java.util.HexFormat;

/** Reads UTF-8 in place, where the JDK's decoder would copy it into characters. */
public final class Utf8 {
    private Utf8() {}

    /** Returns the place of the first byte that starts no valid character, or -1 if all are valid. */
    public static int firstInvalid(byte[] bytes, int from, int to) {
        for (int i = skipAscii(bytes, from, to); i < to; i = skipAscii(bytes, i, to)) {
            i = skipCommon(bytes, i, to);
            for (int size; i < to && bytes[i] < 0; i += size) {
                size = sizeAt(bytes, i, to);
                if (size == 0) {
                    return i;
                }
            }
        }
        return -1;
    }

    /**
     * Passes over characters of two and three bytes, eight bytes at a time, and returns where a character starts. It
     * stops at plain ASCII, at anything invalid, and at the first bytes whose second one needs a closer look.
     */
    private static int skipCommon(byte[] bytes, int from, int to) {
        long owed = 0;
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            long eight = Bytes.getLong(bytes, i);
            long high = eight & Bytes.HIGH_BITS;
            long leads = high & eight << 1;
            long longLeads = leads & eight << 2;
            long rare = (longLeads & eight << 3)
                    | Bytes.matches(eight & ~Bytes.LOW_BITS, (byte) 0xC0)
                    | Bytes.matches(eight, (byte) 0xE0)
                    | Bytes.matches(eight, (byte) 0xED);
            if (high == 0 || rare != 0 || (high ^ leads) != (leads << 8 | longLeads << 16 | owed)) {
                break;
            }
            owed = leads >>> 56 | longLeads >>> 48;
        }
        if (owed != 0) {
            i -= isContinuation(bytes[i - 1]) ? 2 : 1;
        }
        return i;
    }

    private static int skipAscii(byte[] bytes, int from, int to) {
        int i = from;
        for (; i <= to - 32; i += 32) {
            long any = Bytes.getLong(bytes, i)
                    | Bytes.getLong(bytes, i + 8)
                    | Bytes.getLong(bytes, i + 16)
                    | Bytes.getLong(bytes, i + 24);
            if ((any & Bytes.HIGH_BITS) != 0) {
                break;
            }
        }
        for (; i < to; i += Long.BYTES) {
            long high = Bytes.getLong(bytes, i, to - i) & Bytes.HIGH_BITS;
            if (high != 0) {
                return i + (Long.numberOfTrailingZeros(high) >>> 3);
            }
        }
        return to;
    }

    /** Returns how many bytes the character at {@code index} has, or 0 if none is valid there and ends by {@code to}. */
    public static int sizeAt(byte[] bytes, int index, int to) {
        int lead = bytes[index] & 0xFF;
        if (lead < 0x80) {
            return 1;
        }
        if (lead < 0xE0) {
            return lead >= 0xC2 && index + 1 < to && isContinuation(bytes[index + 1]) ? 2 : 0;
        }
        if (lead > 0xF4 || index + 2 >= to || !isContinuation(bytes[index + 1]) || !isContinuation(bytes[index + 2])) {
            return 0;
        }
        if (lead < 0xF0) {
            int codePoint = codePointAt(bytes, index, 3);
            return codePoint >= 0x800 && !Character.isSurrogate((char) codePoint) ? 3 : 0;
        }
        boolean whole = index + 3 < to && isContinuation(bytes[index + 3]);
        return whole && Character.isSupplementaryCodePoint(codePointAt(bytes, index, 4)) ? 4 : 0;
    }

    /** Returns the character at {@code index}, given its {@linkplain #sizeAt size}. */
    public static int codePointAt(byte[] bytes, int index, int size) {
        int lead = bytes[index];
        if (size == 1) {
            return lead;
        }
        int codePoint = (lead & (0x7F >> size)) << 6 | (bytes[index + 1] & 0x3F);
        if (size > 2) {
            codePoint = codePoint << 6 | (bytes[index + 2] & 0x3F);
        }
        return size > 3 ? codePoint << 6 | (bytes[index + 3] & 0x3F) : codePoint;
    }

    public static boolean isContinuation(byte value) {
        return value < (byte) 0xC0;
    }

    /** Returns the cause to give for a byte that is not valid UTF-8. */
    public static String describeInvalid(byte value) {
        return "the byte 0x" + HexFormat.of().withUpperCase().toHexDigits(value)
                + " is not valid UTF-8. Name the file's encoding, as in --encoding windows-1252.";
    }
}
