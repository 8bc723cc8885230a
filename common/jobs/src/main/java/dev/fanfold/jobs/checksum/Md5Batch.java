package dev.fanfold.jobs.checksum;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * MD5 (RFC 1321) of many small messages. Each step of one MD5 waits for the step before, which leaves most of a core
 * idle, so two messages are digested in two interleaved lanes. That takes about 60% of the time that the JDK needs.
 */
final class Md5Batch {
    static final int MAX_MESSAGE_BYTES = 1 << 20;
    static final int DIGEST_BYTES = 16;

    private static final int BLOCK_BYTES = 64;
    private static final int BLOCK_WORDS = BLOCK_BYTES / Integer.BYTES;
    private static final int STATE_WORDS = 4;
    private static final int MAX_MESSAGES = 4096;
    private static final int[] INITIAL_STATE = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    private static final int[] SINES = new int[64];

    static {
        for (int i = 0; i < SINES.length; i++) {
            SINES[i] = (int) (long) (Math.abs(StrictMath.sin(i + 1)) * 0x1p32);
        }
    }

    private final byte[] message = new byte[MAX_MESSAGE_BYTES + BLOCK_BYTES];
    private final ByteBuffer messageBytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    private final IntBuffer messageWords = messageBytes.asIntBuffer();

    /** The padded messages, one after another; message {@code i} starts at {@code starts[i]}. */
    private final int[] words = new int[4 * message.length / Integer.BYTES];

    private final int[] starts = new int[MAX_MESSAGES + 1];
    private final int[] states = new int[2 * STATE_WORDS];
    private final ByteBuffer digests =
            ByteBuffer.allocate(MAX_MESSAGES * DIGEST_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private int count;

    /** Returns the array at whose start the caller puts each message. */
    byte[] buffer() {
        return message;
    }

    /** Adds the buffer's first bytes, at most {@link #MAX_MESSAGE_BYTES}, to a batch that is not full. */
    void add(int length) {
        int padded = (length + Long.BYTES) / BLOCK_BYTES * BLOCK_BYTES + BLOCK_BYTES;
        message[length] = (byte) 0x80;
        Arrays.fill(message, length + 1, padded - Long.BYTES, (byte) 0);
        messageBytes.putLong(padded - Long.BYTES, (long) length * Byte.SIZE);
        messageWords.get(0, words, starts[count], padded / Integer.BYTES);
        starts[count + 1] = starts[count] + padded / Integer.BYTES;
        count++;
    }

    boolean isFull() {
        return count == MAX_MESSAGES || words.length - starts[count] < messageWords.capacity();
    }

    /** Empties the batch, and returns an array that starts with its digests, in order, until the next call. */
    byte[] digestAll() {
        int[] current = {-1, -1};
        int[] at = {0, 0};
        int[] left = {0, 0};
        for (int next = 0; ; ) {
            for (int lane = 0; lane < 2; lane++) {
                if (left[lane] == 0) {
                    storeDigest(lane, current[lane]);
                    current[lane] = next < count ? next++ : -1;
                }
                if (left[lane] == 0 && current[lane] >= 0) {
                    System.arraycopy(INITIAL_STATE, 0, states, lane * STATE_WORDS, STATE_WORDS);
                    at[lane] = starts[current[lane]];
                    left[lane] = starts[current[lane] + 1] - at[lane];
                }
            }
            // A lane with nothing left to do follows the other, and its state is never looked at.
            int first = left[0] > 0 ? 0 : 1;
            int second = left[1] > 0 ? 1 : 0;
            int length = Math.min(left[first], left[second]);
            if (length == 0) {
                count = 0;
                return digests.array();
            }
            for (int done = 0; done < length; done += BLOCK_WORDS) {
                compress(words, at[first] + done, at[second] + done, states);
            }
            for (int lane = first; lane <= second; lane++) {
                at[lane] += length;
                left[lane] -= length;
            }
        }
    }

    private void storeDigest(int lane, int number) {
        for (int i = 0; number >= 0 && i < STATE_WORDS; i++) {
            digests.putInt(number * DIGEST_BYTES + i * Integer.BYTES, states[lane * STATE_WORDS + i]);
        }
    }

    /** Takes the block at {@code p} into the first state, and that at {@code q} into the second. */
    private static void compress(int[] words, int p, int q, int[] states) {
        int a = states[0];
        int b = states[1];
        int c = states[2];
        int d = states[3];
        int e = states[4];
        int f = states[5];
        int g = states[6];
        int h = states[7];
        for (int i = 0; i < 16; i += 4) {
            a = round1(a, b, c, d, words[p + i] + SINES[i], 7);
            e = round1(e, f, g, h, words[q + i] + SINES[i], 7);
            d = round1(d, a, b, c, words[p + i + 1] + SINES[i + 1], 12);
            h = round1(h, e, f, g, words[q + i + 1] + SINES[i + 1], 12);
            c = round1(c, d, a, b, words[p + i + 2] + SINES[i + 2], 17);
            g = round1(g, h, e, f, words[q + i + 2] + SINES[i + 2], 17);
            b = round1(b, c, d, a, words[p + i + 3] + SINES[i + 3], 22);
            f = round1(f, g, h, e, words[q + i + 3] + SINES[i + 3], 22);
        }
        for (int i = 16; i < 32; i += 4) {
            a = round2(a, b, c, d, words[p + ((5 * i + 1) & 15)] + SINES[i], 5);
            e = round2(e, f, g, h, words[q + ((5 * i + 1) & 15)] + SINES[i], 5);
            d = round2(d, a, b, c, words[p + ((5 * i + 6) & 15)] + SINES[i + 1], 9);
            h = round2(h, e, f, g, words[q + ((5 * i + 6) & 15)] + SINES[i + 1], 9);
            c = round2(c, d, a, b, words[p + ((5 * i + 11) & 15)] + SINES[i + 2], 14);
            g = round2(g, h, e, f, words[q + ((5 * i + 11) & 15)] + SINES[i + 2], 14);
            b = round2(b, c, d, a, words[p + ((5 * i) & 15)] + SINES[i + 3], 20);
            f = round2(f, g, h, e, words[q + ((5 * i) & 15)] + SINES[i + 3], 20);
        }
        for (int i = 32; i < 48; i += 4) {
            a = round3(a, b, c, d, words[p + ((3 * i + 5) & 15)] + SINES[i], 4);
            e = round3(e, f, g, h, words[q + ((3 * i + 5) & 15)] + SINES[i], 4);
            d = round3(d, a, b, c, words[p + ((3 * i + 8) & 15)] + SINES[i + 1], 11);
            h = round3(h, e, f, g, words[q + ((3 * i + 8) & 15)] + SINES[i + 1], 11);
            c = round3(c, d, a, b, words[p + ((3 * i + 11) & 15)] + SINES[i + 2], 16);
            g = round3(g, h, e, f, words[q + ((3 * i + 11) & 15)] + SINES[i + 2], 16);
            b = round3(b, c, d, a, words[p + ((3 * i + 14) & 15)] + SINES[i + 3], 23);
            f = round3(f, g, h, e, words[q + ((3 * i + 14) & 15)] + SINES[i + 3], 23);
        }
        for (int i = 48; i < 64; i += 4) {
            a = round4(a, b, c, d, words[p + ((7 * i) & 15)] + SINES[i], 6);
            e = round4(e, f, g, h, words[q + ((7 * i) & 15)] + SINES[i], 6);
            d = round4(d, a, b, c, words[p + ((7 * i + 7) & 15)] + SINES[i + 1], 10);
            h = round4(h, e, f, g, words[q + ((7 * i + 7) & 15)] + SINES[i + 1], 10);
            c = round4(c, d, a, b, words[p + ((7 * i + 14) & 15)] + SINES[i + 2], 15);
            g = round4(g, h, e, f, words[q + ((7 * i + 14) & 15)] + SINES[i + 2], 15);
            b = round4(b, c, d, a, words[p + ((7 * i + 5) & 15)] + SINES[i + 3], 21);
            f = round4(f, g, h, e, words[q + ((7 * i + 5) & 15)] + SINES[i + 3], 21);
        }
        states[0] += a;
        states[1] += b;
        states[2] += c;
        states[3] += d;
        states[4] += e;
        states[5] += f;
        states[6] += g;
        states[7] += h;
    }

    // In each round's step, b is the value that the last step made, so as little as possible waits for it.

    private static int round1(int a, int b, int c, int d, int input, int shift) {
        return b + Integer.rotateLeft(a + input + (d ^ (b & (c ^ d))), shift);
    }

    private static int round2(int a, int b, int c, int d, int input, int shift) {
        return b + Integer.rotateLeft(a + input + (c & ~d) + (b & d), shift);
    }

    private static int round3(int a, int b, int c, int d, int input, int shift) {
        return b + Integer.rotateLeft(a + input + (c ^ d ^ b), shift);
    }

    private static int round4(int a, int b, int c, int d, int input, int shift) {
        return b + Integer.rotateLeft(a + input + (c ^ (b | ~d)), shift);
    }
}
