package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * A pair's bytes, the same in memory and in files.
 *
 * <pre>
 * key length | value length | key | value
 * </pre>
 *
 * A length under 255 is one byte; any other is {@code FF} and four bytes, little-endian.
 */
final class PairLayout {
    private static final int ESCAPE = 0xFF;

    private PairLayout() {}

    /** Returns a bound on the bytes that a pair takes. */
    static int maxSize(Text key, Text value) {
        return Math.addExact(key.length() + 10, value.length());
    }

    /** Writes a pair at {@code at}, and returns the place after it. What follows it may be overwritten. */
    static int write(byte[] target, int at, Text key, Text value) {
        int keyLength = key.length();
        int valueLength = value.length();
        int keyAt = writeLength(target, writeLength(target, at, keyLength), valueLength);
        Bytes.copyLoosely(key.array(), key.offset(), target, keyAt, keyLength);
        if (valueLength > 0) {
            Bytes.copyLoosely(value.array(), value.offset(), target, keyAt + keyLength, valueLength);
        }
        return keyAt + keyLength + valueLength;
    }

    /** Points {@code key} and {@code value} at the pair at {@code at}, and returns the place after it. */
    static int read(byte[] source, int at, Text key, Text value) {
        int position = at;
        int keyLength = source[position++] & 0xFF;
        if (keyLength == ESCAPE) {
            keyLength = (int) Bytes.getLong(source, position, Integer.BYTES);
            position += Integer.BYTES;
        }
        int valueLength = source[position++] & 0xFF;
        if (valueLength == ESCAPE) {
            valueLength = (int) Bytes.getLong(source, position, Integer.BYTES);
            position += Integer.BYTES;
        }
        key.set(source, position, keyLength);
        value.set(source, position + keyLength, valueLength);
        return position + keyLength + valueLength;
    }

    /** Returns whether the pair at {@code at}, whose value is empty, has this key of at least eight bytes. */
    static boolean hasKey(byte[] source, int at, byte[] key, int from, int length) {
        int stored = source[at] & 0xFF;
        int start = at + 2;
        if (stored == ESCAPE) {
            stored = (int) Bytes.getLong(source, at + 1);
            start += Integer.BYTES;
        }
        if (stored != length) {
            return false;
        }
        int last = length - Long.BYTES;
        long differences = Bytes.getLong(source, start + last) ^ Bytes.getLong(key, from + last);
        for (int i = 0; i < last && differences == 0; i += Long.BYTES) {
            differences = Bytes.getLong(source, start + i) ^ Bytes.getLong(key, from + i);
        }
        return differences == 0;
    }

    private static int writeLength(byte[] target, int at, int length) {
        if (length < ESCAPE) {
            target[at] = (byte) length;
            return at + 1;
        }
        target[at] = (byte) ESCAPE;
        for (int i = 0; i < Integer.BYTES; i++) {
            target[at + 1 + i] = (byte) (length >>> (8 * i));
        }
        return at + 1 + Integer.BYTES;
    }
}
