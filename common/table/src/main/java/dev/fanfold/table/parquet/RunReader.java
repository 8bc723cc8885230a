package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;

/** Reads levels, booleans and places in a dictionary: runs that either repeat a number or pack numbers in bits. */
final class RunReader {
    private byte[] bytes = {};
    private int next;
    private int end;
    private int width;
    private long left;
    private boolean packed;
    private int repeated;
    private long bit;

    /** Returns how many bits the numbers up to this one take. */
    static int widthOf(int highest) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(highest);
    }

    /** Takes the bytes of a {@link Buffer}. */
    void start(byte[] array, int from, int to, int bits) {
        if (bits < 0 || bits > Integer.SIZE) {
            throw Refusal.damaged("a page has numbers of " + (bits & 0xFF) + " bits");
        }
        bytes = array;
        next = from;
        end = to;
        width = bits;
        left = 0;
    }

    /** Starts on runs that their length precedes, and returns the place after them. */
    int startAfterLength(Buffer page, int at, int bits) {
        int from = at + Integer.BYTES;
        int length = Buffer.getInt(page.bytes, at);
        if (length < 0 || length > page.length - from) {
            throw Plain.endsEarly();
        }
        start(page.bytes, from, from + length, bits);
        return end;
    }

    /** Starts on single bits with no header. */
    void startBits(byte[] array, int from, int to) {
        start(array, to, to, 1);
        packed = true;
        bit = (long) Byte.SIZE * from;
        left = (long) Byte.SIZE * (to - from);
    }

    /** Passes over the next numbers if a run repeats this one for all of them, and returns whether it did. */
    boolean skipIfAll(int number, int count) {
        if (left == 0) {
            nextRun();
        }
        boolean all = !packed && repeated == number && left >= count;
        left -= all ? count : 0;
        return all;
    }

    void read(int[] into, int count) {
        for (int at = 0; at < count; ) {
            if (left == 0) {
                nextRun();
            }
            int stop = at + (int) Math.min(left, count - at);
            if (packed) {
                unpack(into, at, stop);
            } else {
                Arrays.fill(into, at, stop, repeated);
            }
            left -= stop - at;
            at = stop;
        }
    }

    private void unpack(int[] into, int from, int to) {
        byte[] array = bytes;
        int bits = width;
        long mask = (1L << bits) - 1;
        int base = (int) (bit >>> 3);
        int offset = (int) bit & 7;
        for (int i = from; i < to; i++, offset += bits) {
            into[i] = (int) ((Bytes.getLong(array, base + (offset >>> 3)) >>> (offset & 7)) & mask);
        }
        bit += (long) bits * (to - from);
    }

    private void nextRun() {
        while (left == 0) {
            long header = varint();
            packed = (header & 1) != 0;
            left = header >>> 1;
            if (packed) {
                // Some writers leave out the padding of the last run.
                long length = Math.min(left * width, end - next);
                left = width == 0 ? Byte.SIZE * left : Byte.SIZE * length / width;
                bit = (long) Byte.SIZE * next;
                next += (int) length;
            } else {
                int length = (width + 7) >>> 3;
                repeated = (int) Bytes.getLong(bytes, next, length);
                next += length;
                if (next > end) {
                    throw Plain.endsEarly();
                }
            }
        }
    }

    private long varint() {
        long value = 0;
        for (int shift = 0; next < end && shift < Integer.SIZE; shift += 7) {
            byte part = bytes[next++];
            value |= (part & 0x7FL) << shift;
            if (part >= 0) {
                return value;
            }
        }
        throw Plain.endsEarly();
    }
}
