package dev.fanfold.jobs.similarity;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * Compares sketches. A sketch is the lowest hashes of a text's runs in order, four bytes of each. Below the point up to which
 * both of two sketches are complete, they are a random sample of both texts, and for short texts all of them.
 */
public final class Sketches {
    /** The most runs in a sketch. */
    static final int RUNS = 256;

    private Sketches() {}

    /** Appends the sketch of a text that matches only its equals: their digest, at a length that no other sketch has. */
    public static void appendDigest(long first, long second, TextBuilder out) {
        byte[] bytes = new byte[2 * Long.BYTES + 1];
        Bytes.setLong(bytes, 0, first);
        Bytes.setLong(bytes, Long.BYTES, second);
        out.append(bytes, 0, bytes.length);
    }

    /** Returns the Jaccard index, or its estimate if a text has more runs than a sketch holds. */
    public static double similarity(Text one, Text other) {
        if (one.equals(other) || (one.length() | other.length()) % Integer.BYTES != 0) {
            return one.equals(other) ? 1 : 0;
        }
        int oneCount = one.length() / Integer.BYTES;
        int otherCount = other.length() / Integer.BYTES;
        int i = 0;
        int j = 0;
        int steps = 0;
        for (; i < oneCount && j < otherCount; steps++) {
            long order = runAt(one, i) - runAt(other, j);
            i += (int) ((order - 1) >>> 63);
            j += (int) (~order >>> 63);
        }
        boolean ranOut = i == RUNS || j == RUNS;
        int all = steps + (ranOut ? 0 : oneCount - i + otherCount - j);
        return (double) (i + j - steps) / all;
    }

    private static long runAt(Text sketch, int index) {
        return Bytes.getLong(sketch.array(), sketch.offset() + index * Integer.BYTES, Integer.BYTES);
    }
}
