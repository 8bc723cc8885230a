package dev.fanfold.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** A growing run of bytes that is meant to be cleared and reused. Each method that changes it returns it. */
public final class TextBuilder {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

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
        System.arraycopy(source, offset, bytes, length, count);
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
        reserve(20);
        if (number < 0) {
            bytes[length++] = '-';
        }
        // Negative, since the smallest long has no positive twin.
        long rest = number < 0 ? number : -number;
        int digits = 1;
        for (long limit = -10; digits < 19 && rest <= limit; limit *= 10) {
            digits++;
        }
        for (int i = length + digits - 1; i >= length; i--, rest /= 10) {
            bytes[i] = (byte) ('0' - rest % 10);
        }
        length += digits;
        return this;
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
