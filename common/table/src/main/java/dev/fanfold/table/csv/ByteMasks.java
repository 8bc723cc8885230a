package dev.fanfold.table.csv;

import static dev.fanfold.table.csv.Dialect.QUOTE;

import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * Says which bytes of a window of CSV are separators, line ends and quotes, as one bit for each byte.
 *
 * <p>The marking and transposing loops are kept as they are on purpose: with one index, a short body and no branch, the
 * JIT compiler turns them into vector instructions, and they then cost a tenth of the same work done on longs.
 */
final class ByteMasks {
    /** Small enough for a window, its marks and its index to stay in the first-level cache. */
    static final int WINDOW_BYTES = 8 << 10;

    private final byte[] window = new byte[WINDOW_BYTES];
    private final byte[] marks = new byte[WINDOW_BYTES];
    private final long[] separators = new long[WINDOW_BYTES / Long.SIZE];
    private final long[] quotesAndLineEnds = new long[WINDOW_BYTES / Long.SIZE];

    void load(byte[] bytes, int from, int length, byte delimiter) {
        int blocks = (length + Long.SIZE - 1) / Long.SIZE;
        System.arraycopy(bytes, from, window, 0, length);
        find(delimiter, blocks, separators);
        find(QUOTE, blocks, quotesAndLineEnds);
        separators[blocks - 1] &= -1L >>> -length;
        quotesAndLineEnds[blocks - 1] &= -1L >>> -length;
    }

    /** Returns the mask of the delimiters and line ends among the 64 bytes at a place in the window. */
    long separators(int at) {
        return separators[at >>> 6];
    }

    long quotesAndLineEnds(int at) {
        return quotesAndLineEnds[at >>> 6];
    }

    private void find(int wanted, int blocks, long[] masks) {
        mark(window, marks, blocks * Long.SIZE, wanted);
        gather(marks, masks, blocks);
        transpose(masks, blocks);
    }

    /** Marks one byte and the line ends with 0, and all else with 0x80. Adding 0x7F to ASCII sets that bit unless it was zero. */
    private static void mark(byte[] bytes, byte[] marks, int length, int wanted) {
        for (int i = 0; i < length; i++) {
            int next = bytes[i];
            marks[i] = (byte)
                    (((((next ^ wanted) + 0x7F) & ((next ^ '\n') + 0x7F) & ((next ^ '\r') + 0x7F)) | next) & 0x80);
        }
    }

    /** Gives bit {@code k} of each mask's byte {@code j} the mark of its block's byte {@code 8k + j}. */
    private static void gather(byte[] marks, long[] masks, int blocks) {
        for (int at = 0; at < blocks * Long.SIZE; at += Long.SIZE) {
            masks[at >>> 6] = ~(Bytes.getLong(marks, at) >>> 7
                    | Bytes.getLong(marks, at + 8) >>> 6
                    | Bytes.getLong(marks, at + 16) >>> 5
                    | Bytes.getLong(marks, at + 24) >>> 4
                    | Bytes.getLong(marks, at + 32) >>> 3
                    | Bytes.getLong(marks, at + 40) >>> 2
                    | Bytes.getLong(marks, at + 48) >>> 1
                    | Bytes.getLong(marks, at + 56));
        }
    }

    /** Mirrors each mask as a square of eight by eight bits, by swapping ever larger corners. */
    private static void transpose(long[] masks, int blocks) {
        for (int i = 0; i < blocks; i++) {
            long bits = masks[i];
            long swap = (bits ^ bits >>> 7) & 0x00AA00AA00AA00AAL;
            bits ^= swap ^ swap << 7;
            swap = (bits ^ bits >>> 14) & 0x0000CCCC0000CCCCL;
            bits ^= swap ^ swap << 14;
            swap = (bits ^ bits >>> 28) & 0x00000000F0F0F0F0L;
            masks[i] = bits ^ swap ^ swap << 28;
        }
    }
}
