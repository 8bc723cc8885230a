package dev.fanfold.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.WordEdges;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view of some bytes, normally UTF-8. Most texts are <em>borrowed</em>: their owner points them at other bytes once
 * the call that received them returns. Keep a {@link #copy} or a {@link #toString} instead.
 */
public final class Text implements Comparable<Text> {
    private static final byte[] NO_BYTES = {};

    private byte[] array = NO_BYTES;
    private int offset;
    private int length;
    private @Nullable WordScanner words;

    /** Creates an empty text, to be {@linkplain #set pointed} at bytes. */
    public Text() {}

    public static Text of(String string) {
        return of(string.getBytes(UTF_8));
    }

    /** Returns a view of the array, not a copy. */
    public static Text of(byte[] bytes) {
        return new Text().set(bytes, 0, bytes.length);
    }

    /** Points this view at other bytes, and returns it. */
    public Text set(byte[] array, int offset, int length) {
        // Storing a reference costs a write barrier, and the array seldom changes.
        if (this.array != array) {
            this.array = array;
        }
        this.offset = offset;
        this.length = length;
        return this;
    }

    /** Points this view at the bytes of {@code text} from {@code from} up to {@code to}, and returns it. */
    public Text set(Text text, int from, int to) {
        Objects.checkFromToIndex(from, to, text.length);
        return set(text.array, text.offset + from, to - from);
    }

    /** Returns the array that holds the bytes, from {@link #offset} on. Do not write to it. */
    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    /** Returns the number of bytes. */
    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public byte byteAt(int index) {
        return array[offset + Objects.checkIndex(index, length)];
    }

    /** Returns the first place of a byte at or after {@code from}, or -1. */
    public int indexOf(byte value, int from) {
        int found = Bytes.indexOf(array, offset + from, offset + length, value);
        return found < 0 ? -1 : found - offset;
    }

    public boolean startsWith(Text prefix) {
        int count = prefix.length;
        return count <= length
                && Arrays.equals(array, offset, offset + count, prefix.array, prefix.offset, prefix.offset + count);
    }

    /**
     * Returns the words, to be iterated once. Each is borrowed until the next. A word is a Unicode letter with the
     * letters and combining marks after it.
     */
    public Iterable<Text> words() {
        WordScanner scanner = words;
        if (scanner == null || !scanner.isFinished()) {
            scanner = new WordScanner();
            words = scanner;
        }
        return scanner.start(array, offset, offset + length);
    }

    /** Returns whether a character can be part of a {@linkplain #words word}. */
    public static boolean isWordPart(int codePoint) {
        return WordEdges.isPart(codePoint);
    }

    /** Returns a text with bytes of its own. */
    public Text copy() {
        return of(toByteArray());
    }

    public byte[] toByteArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    /** Compares unsigned bytes, which for UTF-8 is code point order. */
    @Override
    public int compareTo(Text other) {
        return Arrays.compareUnsigned(
                array, offset, offset + length, other.array, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Text text) || length != text.length) {
            return false;
        }
        // Neighbours in a sorted run share their start and differ near their end.
        int last = Math.max(0, length - Long.BYTES);
        return Bytes.getLong(array, offset + last, length) == Bytes.getLong(text.array, text.offset + last, length)
                && (last == 0 || startsWith(text));
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = offset; i < offset + length; i++) {
            hash = 31 * hash + array[i];
        }
        return hash;
    }

    /** Decodes the bytes as UTF-8. */
    @Override
    public String toString() {
        return new String(array, offset, length, UTF_8);
    }
}
