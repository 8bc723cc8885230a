package dev.fanfold.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;
import java.util.Objects;

/** A growing run of bytes that is meant to be cleared and reused. Each method that changes it returns it. */
public final class TextBuilder {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = '0' * Bytes.LOW_BITS;

    private final Text view = new Text();
    private byte[] bytes = new byte[64];
    private int length;

    public TextBuilder() {}

    public int length() {
        return length;
    }

    /** Returns a view of the bytes, borrowed until the next change. */
    public Text text() {
        return view.set(bytes, 0, length);
    }

    public TextBuilder clear() {
        length = 0;
        return this;
    }

    /** Drops all but the first {@code count} bytes. */
    public TextBuilder truncate(int count) {
        length = Objects.checkIndex(count, length + 1);
        return this;
    }

    /** Appends the low eight bits of a value. */
    public TextBuilder appendByte(int value) {
        reserve(1);
        bytes[length++] = (byte) value;
        return this;
    }

    public TextBuilder append(byte[] source, int offset, int count) {
        reserve(count);
        Bytes.copyLoosely(source, offset, bytes, length, count);
        length += count;
        return this;
    }

    public TextBuilder append(Text text) {
        return append(text.array(), text.offset(), text.length());
    }

    /** Appends a string as UTF-8. */
    public TextBuilder append(String string) {
        byte[] encoded = string.getBytes(UTF_8);
        return append(encoded, 0, encoded.length);
    }

    public TextBuilder append(char character) {
        return character < 0x80 ? appendByte(character) : append(String.valueOf(character));
    }

    /** Appends a number in decimal. */
    public TextBuilder append(long number) {
        if (number >= 0 && number < EIGHT_DIGITS) {
            long digits = digitsOf(number);
            int zeros = Math.min(Long.numberOfTrailingZeros(digits) >>> 3, Long.BYTES - 1);
            return appendWord((digits | ZEROS) >>> (Byte.SIZE * zeros), Long.BYTES - zeros);
        }
        long upper = number / EIGHT_DIGITS;
        if (upper == 0) {
            return appendByte('-').append(-number);
        }
        return append(upper).appendWord(digitsOf(Math.abs(number % EIGHT_DIGITS)) | ZEROS, Long.BYTES);
    }

    /** Appends the first {@code count} bytes of a long, the lowest bits first. */
    TextBuilder appendWord(long word, int count) {
        reserve(Long.BYTES);
        Bytes.setLong(bytes, length, word);
        length += count;
        return this;
    }

    /** Returns eight digits as the bytes of a long. Each step halves every lane, and divides by multiplying. */
    private static long digitsOf(long number) {
        long fours = (number / 10_000) | ((number % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long pairs = hundreds | (fours - 100 * hundreds) << 16;
        long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | (pairs - 10 * tens) << 8;
    }

    /**
     * Appends one field of a composite key, so that keys sort by this field and then by what follows. A zero byte
     * becomes {@code 00 FF}, and {@code 00 01} ends the field.
     */
    public TextBuilder appendField(Text field) {
        int from = 0;
        for (int zero; (zero = field.indexOf((byte) 0, from)) >= 0; from = zero + 1) {
            append(field.array(), field.offset() + from, zero + 1 - from).appendByte(0xFF);
        }
        return append(field.array(), field.offset() + from, field.length() - from)
                .appendByte(0)
                .appendByte(1);
    }

    /** Appends the bytes of the {@linkplain #appendField field} at {@code from}, and returns the place after it. */
    public int readField(Text key, int from) {
        for (int start = from; ; ) {
            int zero = key.indexOf((byte) 0, start);
            append(key.array(), key.offset() + start, zero - start);
            start = zero + 2;
            if (key.byteAt(zero + 1) == 1) {
                return start;
            }
            appendByte(0);
        }
    }

    /** Inverts every bit from byte {@code from} on, which reverses the order of {@linkplain #appendField fields}. */
    public TextBuilder invert(int from) {
        for (int i = from; i < length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return this;
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            grow(count);
        }
    }

    private void grow(int count) {
        if (count > MAX_BYTES - length) {
            throw new IllegalStateException("One record has grown past 2 GiB.");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(2L * bytes.length, length + count + 16L)));
    }

    @Override
    public String toString() {
        return text().toString();
    }
}
