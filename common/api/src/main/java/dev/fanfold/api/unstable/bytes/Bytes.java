package dev.fanfold.api.unstable.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and searches byte arrays eight bytes at a time, for code that runs once per record. */
public final class Bytes {
    /** The lowest bit of each byte of a long; multiply a byte by it to repeat that byte. */
    public static final long LOW_BITS = 0x0101010101010101L;

    /** The highest bit of each byte of a long. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** Returns the eight bytes at {@code index}, the first in the lowest bits. */
    public static long getLong(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    /** As {@link #getLong(byte[], int)} for the first {@code count} bytes, if that is under 8; the rest is zero. */
    public static long getLong(byte[] bytes, int index, int count) {
        if (index <= bytes.length - Long.BYTES) {
            int bits = 4 * Math.max(0, Math.min(count, Long.BYTES));
            // Two shifts, since one by 64 would be one by 0.
            return getLong(bytes, index) & ~(-1L << bits << bits);
        }
        long word = 0;
        for (int i = count - 1; i >= 0; i--) {
            word = word << 8 | (bytes[index + i] & 0xFF);
        }
        return word;
    }

    /** Stores eight bytes at {@code index}, the lowest bits first. */
    public static void setLong(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    /**
     * As {@link System#arraycopy} between two arrays, and quicker for a few bytes. It may overwrite up to 16 bytes of
     * the target from {@code to} on, however small the count.
     */
    public static void copyLoosely(byte[] source, int from, byte[] target, int to, int count) {
        if (count >>> 4 == 0 && from <= source.length - 2 * Long.BYTES && to <= target.length - 2 * Long.BYTES) {
            long second = getLong(source, from + Long.BYTES);
            setLong(target, to, getLong(source, from));
            setLong(target, to + Long.BYTES, second);
        } else {
            System.arraycopy(source, from, target, to, count);
        }
    }

    /** Returns a long whose bytes are 0x80 where those of {@code word} equal {@code value}, and 0 elsewhere. */
    public static long matches(long word, byte value) {
        long difference = word ^ ((value & 0xFF) * LOW_BITS);
        return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
    }

    /** Packs a long whose bytes are 0x80 or 0 into eight bits, the first byte's lowest. */
    public static long pack(long highBits) {
        return (highBits * 0x0002040810204081L) >>> 56;
    }

    /** Returns a bit for each of the 64 bytes from {@code from} on, the first's lowest, that is set if it equals {@code value}. */
    public static long maskOf(byte[] bytes, int from, byte value) {
        long mask = 0;
        for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
            mask |= pack(matches(getLong(bytes, from + at), value)) << at;
        }
        return mask;
    }

    /** Returns the first place of {@code value} from {@code from} up to {@code to}, or -1. */
    public static int indexOf(byte[] bytes, int from, int to, byte value) {
        return indexOfEither(bytes, from, to, value, value);
    }

    /** Returns the first place of either value from {@code from} up to {@code to}, or -1. */
    public static int indexOfEither(byte[] bytes, int from, int to, byte one, byte other) {
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            long word = getLong(bytes, i);
            long found = matches(word, one) | matches(word, other);
            if (found != 0) {
                return i + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        for (; i < to; i++) {
            if (bytes[i] == one || bytes[i] == other) {
                return i;
            }
        }
        return -1;
    }

    /** Returns how often {@code value} occurs from {@code from} up to {@code to}. */
    public static int count(byte[] bytes, int from, int to, byte value) {
        int count = 0;
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            count += Long.bitCount(matches(getLong(bytes, i), value));
        }
        for (; i < to; i++) {
            count += bytes[i] == value ? 1 : 0;
        }
        return count;
    }

    /** Returns the last place of {@code value} from {@code from} up to {@code to}, or -1. */
    public static int lastIndexOf(byte[] bytes, int from, int to, byte value) {
        for (int i = to - 1; i >= from; i--) {
            if (bytes[i] == value) {
                return i;
            }
        }
        return -1;
    }
}
