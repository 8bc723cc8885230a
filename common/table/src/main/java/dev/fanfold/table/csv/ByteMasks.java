package dev.fanfold.table.csv;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;

/**
 * Says which bytes of a window of CSV are separators and which are quotes, as one bit for each byte.
 *
 * <p>The marking loops are kept as they are on purpose: with one index, a short body and no branch, the JIT compiler
 * turns them into vector instructions, and they then cost a tenth of the same work done on longs.
 */
final class ByteMasks {
    /** Small enough for a window, its marks and its index to stay in the first-level cache. */
    static final int WINDOW_BYTES = 8 << 10;

    private static final byte[] NO_MARKS = new byte[WINDOW_BYTES];

    static {
        Arrays.fill(NO_MARKS, (byte) 0x80);
    }

    private int blocksLength;
    private final byte[] window = new byte[WINDOW_BYTES];
    private final byte[] separators = new byte[WINDOW_BYTES];
    private final byte[] quotes = new byte[WINDOW_BYTES];

    void load(byte[] bytes, int from, int length, byte delimiter) {
        blocksLength = (length + Long.SIZE - 1) & -Long.SIZE;
        System.arraycopy(bytes, from, window, 0, length);
        markSeparators(window, separators, blocksLength, delimiter);
        markQuotes(window, quotes, blocksLength);
    }

    /** Returns the mask of the 64 bytes at a place in the window. Bits past the window's length mean nothing. */
    long separators(int at) {
        return pack(separators, at);
    }

    long quotes(int at) {
        return pack(quotes, at);
    }

    /** Returns the place of the window's first quote from a block on, or one past the window's length. */
    int nextQuote(int at) {
        int found = Arrays.mismatch(quotes, at, blocksLength, NO_MARKS, at, blocksLength);
        return found < 0 ? blocksLength : at + found;
    }

    /** A mark is a clear high bit. Adding 0x7F to an ASCII byte leaves that clear only if the byte was zero. */
    private static void markSeparators(byte[] bytes, byte[] marks, int length, int delimiter) {
        for (int i = 0; i < length; i++) {
            int next = bytes[i];
            marks[i] = (byte) ((((next ^ delimiter) + 0x7F) & ((next ^ '\n') + 0x7F) & ((next ^ '\r') + 0x7F)) | next);
        }
    }

    private static void markQuotes(byte[] bytes, byte[] marks, int length) {
        for (int i = 0; i < length; i++) {
            int next = bytes[i];
            marks[i] = (byte) ((((next ^ QUOTE) + 0x7F) | next) & 0x80);
        }
    }

    private static long pack(byte[] marks, int at) {
        long mask = 0;
        for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
            mask |= Bytes.pack(~Bytes.getLong(marks, at + i) & HIGH_BITS) << i;
        }
        return mask;
    }
}
