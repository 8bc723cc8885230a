package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;

/** Writes what {@link RunReader} reads. */
final class RunWriter {
    private static final int GROUP = 8;

    /** A shorter run saves little, and slows its readers. */
    private static final int MIN_REPEATS = 3 * GROUP;

    /** Apache's Java reader unpacks a whole run at once. */
    private static final int MAX_PACKED = 255 * GROUP;

    private RunWriter() {}

    static void write(int[] numbers, int count, int width, Buffer out) {
        int unwritten = 0;
        for (int at = 0; at < count; ) {
            int end = at + 1;
            while (end < count && numbers[end] == numbers[at]) {
                end++;
            }
            if (end - at >= MIN_REPEATS) {
                packedRun(numbers, unwritten, at, width, out);
                repeat(numbers[at], end - at, width, out);
                at = end;
                unwritten = at;
            } else {
                at += GROUP;
                if (at >= count || at - unwritten == MAX_PACKED) {
                    packedRun(numbers, unwritten, Math.min(at, count), width, out);
                    unwritten = at;
                }
            }
        }
    }

    static void repeat(int number, int count, int width, Buffer out) {
        out.putVarint(count << 1);
        out.put(number, (width + 7) >>> 3);
    }

    private static void packedRun(int[] numbers, int from, int to, int width, Buffer out) {
        if (to > from) {
            out.putVarint(((to - from + GROUP - 1) / GROUP) << 1 | 1);
            pack(numbers, from, to, width, out);
        }
    }

    /** Appends just the bits, and zeros up to a whole group. */
    static void pack(int[] numbers, int from, int to, int width, Buffer out) {
        int length = (to - from + GROUP - 1) / GROUP * width;
        byte[] bytes = out.reserve(length);
        int at = out.length;
        long word = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            word |= (long) numbers[i] << bits;
            bits += width;
            Bytes.setLong(bytes, at, word);
            at += bits >>> 3;
            word >>>= bits & ~7;
            bits &= 7;
        }
        out.length += length;
        for (at += bits > 0 ? 1 : 0; at < out.length; at++) {
            bytes[at] = 0;
        }
    }
}
