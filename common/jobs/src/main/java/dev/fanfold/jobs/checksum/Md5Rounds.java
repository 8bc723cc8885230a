package dev.fanfold.jobs.checksum;

/** MD5's 64 steps (RFC 1321) for two blocks at once. They are written out, since loops take half as long again. */
final class Md5Rounds {
    private static final int[] SINES = new int[64];

    static {
        for (int i = 0; i < SINES.length; i++) {
            SINES[i] = (int) (long) (Math.abs(StrictMath.sin(i + 1)) * 0x1p32);
        }
    }

    private Md5Rounds() {}

    /** Takes the block at {@code p} into the first four words of the states, and that at {@code q} into the others. */
    static void compress(int[] words, int p, int q, int[] states) {
        int a = states[0];
        int b = states[1];
        int c = states[2];
        int d = states[3];
        int e = states[4];
        int f = states[5];
        int g = states[6];
        int h = states[7];

        a = round1(a, b, c, d, words[p] + SINES[0], 7);
        e = round1(e, f, g, h, words[q] + SINES[0], 7);
        d = round1(d, a, b, c, words[p + 1] + SINES[1], 12);
        h = round1(h, e, f, g, words[q + 1] + SINES[1], 12);
        c = round1(c, d, a, b, words[p + 2] + SINES[2], 17);
        g = round1(g, h, e, f, words[q + 2] + SINES[2], 17);
        b = round1(b, c, d, a, words[p + 3] + SINES[3], 22);
        f = round1(f, g, h, e, words[q + 3] + SINES[3], 22);
        a = round1(a, b, c, d, words[p + 4] + SINES[4], 7);
        e = round1(e, f, g, h, words[q + 4] + SINES[4], 7);
        d = round1(d, a, b, c, words[p + 5] + SINES[5], 12);
        h = round1(h, e, f, g, words[q + 5] + SINES[5], 12);
        c = round1(c, d, a, b, words[p + 6] + SINES[6], 17);
        g = round1(g, h, e, f, words[q + 6] + SINES[6], 17);
        b = round1(b, c, d, a, words[p + 7] + SINES[7], 22);
        f = round1(f, g, h, e, words[q + 7] + SINES[7], 22);
        a = round1(a, b, c, d, words[p + 8] + SINES[8], 7);
        e = round1(e, f, g, h, words[q + 8] + SINES[8], 7);
        d = round1(d, a, b, c, words[p + 9] + SINES[9], 12);
        h = round1(h, e, f, g, words[q + 9] + SINES[9], 12);
        c = round1(c, d, a, b, words[p + 10] + SINES[10], 17);
        g = round1(g, h, e, f, words[q + 10] + SINES[10], 17);
        b = round1(b, c, d, a, words[p + 11] + SINES[11], 22);
        f = round1(f, g, h, e, words[q + 11] + SINES[11], 22);
        a = round1(a, b, c, d, words[p + 12] + SINES[12], 7);
        e = round1(e, f, g, h, words[q + 12] + SINES[12], 7);
        d = round1(d, a, b, c, words[p + 13] + SINES[13], 12);
        h = round1(h, e, f, g, words[q + 13] + SINES[13], 12);
        c = round1(c, d, a, b, words[p + 14] + SINES[14], 17);
        g = round1(g, h, e, f, words[q + 14] + SINES[14], 17);
        b = round1(b, c, d, a, words[p + 15] + SINES[15], 22);
        f = round1(f, g, h, e, words[q + 15] + SINES[15], 22);

        a = round2(a, b, c, d, words[p + 1] + SINES[16], 5);
        e = round2(e, f, g, h, words[q + 1] + SINES[16], 5);
        d = round2(d, a, b, c, words[p + 6] + SINES[17], 9);
        h = round2(h, e, f, g, words[q + 6] + SINES[17], 9);
        c = round2(c, d, a, b, words[p + 11] + SINES[18], 14);
        g = round2(g, h, e, f, words[q + 11] + SINES[18], 14);
        b = round2(b, c, d, a, words[p] + SINES[19], 20);
        f = round2(f, g, h, e, words[q] + SINES[19], 20);
        a = round2(a, b, c, d, words[p + 5] + SINES[20], 5);
        e = round2(e, f, g, h, words[q + 5] + SINES[20], 5);
        d = round2(d, a, b, c, words[p + 10] + SINES[21], 9);
        h = round2(h, e, f, g, words[q + 10] + SINES[21], 9);
        c = round2(c, d, a, b, words[p + 15] + SINES[22], 14);
        g = round2(g, h, e, f, words[q + 15] + SINES[22], 14);
        b = round2(b, c, d, a, words[p + 4] + SINES[23], 20);
        f = round2(f, g, h, e, words[q + 4] + SINES[23], 20);
        a = round2(a, b, c, d, words[p + 9] + SINES[24], 5);
        e = round2(e, f, g, h, words[q + 9] + SINES[24], 5);
        d = round2(d, a, b, c, words[p + 14] + SINES[25], 9);
        h = round2(h, e, f, g, words[q + 14] + SINES[25], 9);
        c = round2(c, d, a, b, words[p + 3] + SINES[26], 14);
        g = round2(g, h, e, f, words[q + 3] + SINES[26], 14);
        b = round2(b, c, d, a, words[p + 8] + SINES[27], 20);
        f = round2(f, g, h, e, words[q + 8] + SINES[27], 20);
        a = round2(a, b, c, d, words[p + 13] + SINES[28], 5);
        e = round2(e, f, g, h, words[q + 13] + SINES[28], 5);
        d = round2(d, a, b, c, words[p + 2] + SINES[29], 9);
        h = round2(h, e, f, g, words[q + 2] + SINES[29], 9);
        c = round2(c, d, a, b, words[p + 7] + SINES[30], 14);
        g = round2(g, h, e, f, words[q + 7] + SINES[30], 14);
        b = round2(b, c, d, a, words[p + 12] + SINES[31], 20);
        f = round2(f, g, h, e, words[q + 12] + SINES[31], 20);

        a = round3(a, b, c, d, words[p + 5] + SINES[32], 4);
        e = round3(e, f, g, h, words[q + 5] + SINES[32], 4);
        d = round3(d, a, b, c, words[p + 8] + SINES[33], 11);
        h = round3(h, e, f, g, words[q + 8] + SINES[33], 11);
        c = round3(c, d, a, b, words[p + 11] + SINES[34], 16);
        g = round3(g, h, e, f, words[q + 11] + SINES[34], 16);
        b = round3(b, c, d, a, words[p + 14] + SINES[35], 23);
        f = round3(f, g, h, e, words[q + 14] + SINES[35], 23);
        a = round3(a, b, c, d, words[p + 1] + SINES[36], 4);
        e = round3(e, f, g, h, words[q + 1] + SINES[36], 4);
        d = round3(d, a, b, c, words[p + 4] + SINES[37], 11);
        h = round3(h, e, f, g, words[q + 4] + SINES[37], 11);
        c = round3(c, d, a, b, words[p + 7] + SINES[38], 16);
        g = round3(g, h, e, f, words[q + 7] + SINES[38], 16);
        b = round3(b, c, d, a, words[p + 10] + SINES[39], 23);
        f = round3(f, g, h, e, words[q + 10] + SINES[39], 23);
        a = round3(a, b, c, d, words[p + 13] + SINES[40], 4);
        e = round3(e, f, g, h, words[q + 13] + SINES[40], 4);
        d = round3(d, a, b, c, words[p] + SINES[41], 11);
        h = round3(h, e, f, g, words[q] + SINES[41], 11);
        c = round3(c, d, a, b, words[p + 3] + SINES[42], 16);
        g = round3(g, h, e, f, words[q + 3] + SINES[42], 16);
        b = round3(b, c, d, a, words[p + 6] + SINES[43], 23);
        f = round3(f, g, h, e, words[q + 6] + SINES[43], 23);
        a = round3(a, b, c, d, words[p + 9] + SINES[44], 4);
        e = round3(e, f, g, h, words[q + 9] + SINES[44], 4);
        d = round3(d, a, b, c, words[p + 12] + SINES[45], 11);
        h = round3(h, e, f, g, words[q + 12] + SINES[45], 11);
        c = round3(c, d, a, b, words[p + 15] + SINES[46], 16);
        g = round3(g, h, e, f, words[q + 15] + SINES[46], 16);
        b = round3(b, c, d, a, words[p + 2] + SINES[47], 23);
        f = round3(f, g, h, e, words[q + 2] + SINES[47], 23);

        a = round4(a, b, c, d, words[p] + SINES[48], 6);
        e = round4(e, f, g, h, words[q] + SINES[48], 6);
        d = round4(d, a, b, c, words[p + 7] + SINES[49], 10);
        h = round4(h, e, f, g, words[q + 7] + SINES[49], 10);
        c = round4(c, d, a, b, words[p + 14] + SINES[50], 15);
        g = round4(g, h, e, f, words[q + 14] + SINES[50], 15);
        b = round4(b, c, d, a, words[p + 5] + SINES[51], 21);
        f = round4(f, g, h, e, words[q + 5] + SINES[51], 21);
        a = round4(a, b, c, d, words[p + 12] + SINES[52], 6);
        e = round4(e, f, g, h, words[q + 12] + SINES[52], 6);
        d = round4(d, a, b, c, words[p + 3] + SINES[53], 10);
        h = round4(h, e, f, g, words[q + 3] + SINES[53], 10);
        c = round4(c, d, a, b, words[p + 10] + SINES[54], 15);
        g = round4(g, h, e, f, words[q + 10] + SINES[54], 15);
        b = round4(b, c, d, a, words[p + 1] + SINES[55], 21);
        f = round4(f, g, h, e, words[q + 1] + SINES[55], 21);
        a = round4(a, b, c, d, words[p + 8] + SINES[56], 6);
        e = round4(e, f, g, h, words[q + 8] + SINES[56], 6);
        d = round4(d, a, b, c, words[p + 15] + SINES[57], 10);
        h = round4(h, e, f, g, words[q + 15] + SINES[57], 10);
        c = round4(c, d, a, b, words[p + 6] + SINES[58], 15);
        g = round4(g, h, e, f, words[q + 6] + SINES[58], 15);
        b = round4(b, c, d, a, words[p + 13] + SINES[59], 21);
        f = round4(f, g, h, e, words[q + 13] + SINES[59], 21);
        a = round4(a, b, c, d, words[p + 4] + SINES[60], 6);
        e = round4(e, f, g, h, words[q + 4] + SINES[60], 6);
        d = round4(d, a, b, c, words[p + 11] + SINES[61], 10);
        h = round4(h, e, f, g, words[q + 11] + SINES[61], 10);
        c = round4(c, d, a, b, words[p + 2] + SINES[62], 15);
        g = round4(g, h, e, f, words[q + 2] + SINES[62], 15);
        b = round4(b, c, d, a, words[p + 9] + SINES[63], 21);
        f = round4(f, g, h, e, words[q + 9] + SINES[63], 21);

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
