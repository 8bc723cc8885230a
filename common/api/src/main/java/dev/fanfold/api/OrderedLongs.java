package dev.fanfold.api;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Objects;

/**
 * The bytes of {@link Codec#LONG}, without boxing. They sort as the numbers do and say where they end, so they can be
 * a field of a composite key.
 *
 * <pre>
 * 00..07  then 8..1 bytes: a negative number, big-endian
 * 08..F7  a number from 0 to 239
 * F8..FF  then 1..8 bytes: a larger number, big-endian
 * </pre>
 */
public final class OrderedLongs {
    /** The most bytes that one number takes. */
    public static final int MAX_BYTES = 9;

    private static final int ZERO = 0x08;
    private static final int LARGEST_SHORT = 0xF7;

    private OrderedLongs() {}

    public static TextBuilder append(long value, TextBuilder out) {
        if (value >= 0 && value <= LARGEST_SHORT - ZERO) {
            return out.appendByte(ZERO + (int) value);
        }
        int count = Math.max(1, (71 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8);
        out.appendByte(value < 0 ? ZERO - count : LARGEST_SHORT + count);
        return out.appendWord(Long.reverseBytes(value << (Byte.SIZE * (Long.BYTES - count))), count);
    }

    /** Returns how many bytes the number at {@code index} takes. */
    public static int sizeAt(Text bytes, int index) {
        int first = bytes.byteAt(index) & 0xFF;
        return 1 + Math.max(0, Math.max(ZERO - first, first - LARGEST_SHORT));
    }

    public static long read(Text bytes, int index) {
        int first = bytes.byteAt(index) & 0xFF;
        int size = sizeAt(bytes, index);
        if (size == 1) {
            return (long) first - ZERO;
        }
        Objects.checkIndex(index + size - 1, bytes.length());
        int unused = Long.SIZE - Byte.SIZE * (size - 1);
        long word = Long.reverseBytes(Bytes.getLong(bytes.array(), bytes.offset() + index + 1, size - 1));
        return first < ZERO ? ~(~word >>> unused) : word >>> unused;
    }
}
