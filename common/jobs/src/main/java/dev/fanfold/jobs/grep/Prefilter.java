package dev.fanfold.jobs.grep;

import java.util.Arrays;
import java.util.List;

/** Skips to the next place where a match is possible. Which bytes are rare it learns from the input's start. */
final class Prefilter {
    private static final int SAMPLE_BYTES = 16 << 10;

    private final Node pattern;
    private final int[] byteCounts = new int[256];
    private int sampledBytes;
    private int tunedAtBytes;
    private Needle[] needles = {};

    /** For each needle, where in the block it was last found, so that none scans the same bytes twice. */
    private int[] nextPlaces = {};

    Prefilter(Node pattern) {
        this.pattern = pattern;
    }

    /** Starts on a block, and returns whether {@link #next} is worth using on it. */
    boolean begin(byte[] bytes, int from, int to) {
        if (sampledBytes < SAMPLE_BYTES) {
            sample(bytes, from, Math.min(to - from, SAMPLE_BYTES - sampledBytes));
        }
        Arrays.fill(nextPlaces, -1);
        return needles.length > 0;
    }

    /** Returns a place in the first line that can match, or {@code to}. Within a block, {@code from} only grows. */
    int next(byte[] bytes, int from, int to) {
        int first = to;
        for (int i = 0; i < needles.length; i++) {
            if (nextPlaces[i] < from) {
                nextPlaces[i] = needles[i].find(bytes, from, to);
            }
            first = Math.min(first, nextPlaces[i]);
        }
        return first;
    }

    private void sample(byte[] bytes, int from, int count) {
        for (int i = from; i < from + count; i++) {
            byteCounts[bytes[i] & 0xFF]++;
        }
        sampledBytes += count;
        if (sampledBytes >= Math.min(4 * tunedAtBytes, SAMPLE_BYTES)) {
            tunedAtBytes = sampledBytes;
            double[] rates = new double[byteCounts.length];
            for (int value = 0; value < rates.length; value++) {
                // A byte that the sample lacks is rare, not impossible.
                rates[value] = (byteCounts[value] + 1.0) / (sampledBytes + rates.length);
            }
            List<Needle> required = Needles.requiredBy(pattern, rates);
            needles = required.toArray(new Needle[0]);
            nextPlaces = new int[needles.length];
        }
    }
}
