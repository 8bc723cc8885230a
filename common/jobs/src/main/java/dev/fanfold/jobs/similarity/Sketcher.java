package dev.fanfold.jobs.similarity;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.text.Normalizer;
import java.util.Arrays;

/**
 * Sums up a text's set of runs of words in two ways, in memory that does not grow with the text.
 *
 * <p>The <em>signature</em> finds candidates. Each run falls into one of its bins, which keeps the least hash, and that is
 * repeated with other hashes for the bins that are still empty. Two texts then agree in a bin with the chance of their
 * similarity, as in MinHash, at the cost of one hash for each run. The <em>sketch</em> checks candidates: see {@link Sketches}.
 */
public final class Sketcher {
    public static final int MAX_RUN_WORDS = 100;

    static final int BINS = 128;

    private static final int HELD_RUNS = 4096;
    private static final int RING = 128;
    private static final long ODD = 0x9E3779B97F4A7C15L;
    private static final long BASE = 0xD1342543DE82EF95L;
    private static final int ROUND_SHIFT = 48;
    private static final long EMPTY = 1L << 62;

    private final int runWords;

    /** The weight that a word has in the rolling hash when it leaves the run. */
    private final long leavingWeight;

    private final Words scanner = new Words(this::add);
    private final long[] recentWords = new long[RING];
    private final long[] bins = new long[BINS];

    /** The hashes of all runs that may be among the lowest, of 63 bits. */
    private final long[] runs = new long[HELD_RUNS];

    private final long[] sorted = new long[2 * HELD_RUNS];
    private final RadixSort radix = new RadixSort(sorted, new long[2 * HELD_RUNS]);
    private final byte[] sketch = new byte[Sketches.RUNS * Integer.BYTES + Integer.BYTES];
    private int words;
    private long rolling;
    private int held;
    private long highest;
    private int lowest;

    public Sketcher(int runWords) {
        this.runWords = runWords;
        long weight = 1;
        for (int i = 0; i < runWords; i++) {
            weight *= BASE;
        }
        leavingWeight = weight;
    }

    /** Returns whether a text has a whole run. Only then do the other methods mean anything. */
    public boolean read(Text text) {
        words = 0;
        rolling = 0;
        held = 0;
        highest = Long.MAX_VALUE;
        Arrays.fill(recentWords, RING - runWords, RING, 0);
        Arrays.fill(bins, EMPTY);
        scanner.scan(text);
        if (words < runWords) {
            return false;
        }
        sortLowest();
        if (lowest < Sketches.RUNS) {
            holdOnlyLowest();
        }
        int empty = 0;
        for (long bin : bins) {
            empty += (int) (bin >>> 62);
        }
        for (int round = 1; empty > 0; round++) {
            empty -= fillBins(0, held, round);
        }
        return true;
    }

    /** Returns what a text without a whole run is compared as: NFKC in lower case, with single spaces and none at its ends. */
    public static Text normalize(Text text) {
        String normalized = Normalizer.normalize(text.toString(), Normalizer.Form.NFKC);
        StringBuilder kept = new StringBuilder();
        boolean apart = false;
        for (int at = 0, character; at < normalized.length(); at += Character.charCount(character)) {
            character = normalized.codePointAt(at);
            if (!Character.isWhitespace(character)) {
                kept.append(apart && !kept.isEmpty() ? " " : "")
                        .appendCodePoint(Letters.traitsOf(character) & Letters.LOWER);
            }
            apart = Character.isWhitespace(character);
        }
        return Text.of(kept.toString());
    }

    public int words() {
        return words;
    }

    /** Returns the hash of some bins of the signature. */
    public long band(int from, int width) {
        long hash = from * ODD + width;
        for (int bin = from; bin < from + width; bin++) {
            hash = Long.rotateLeft((hash ^ bins[bin]) * BASE, 29);
        }
        return KeyHash.of(hash, BASE);
    }

    public void appendSketch(TextBuilder out) {
        for (int i = 0; i < lowest; i++) {
            Bytes.setLong(sketch, i * Integer.BYTES, sorted[2 * i] >>> 31);
        }
        out.append(sketch, 0, lowest * Integer.BYTES);
    }

    private void add(long[] hashes, int count) {
        if (held + count > HELD_RUNS) {
            sortLowest();
            holdOnlyLowest();
        }
        long[] ring = recentWords;
        long[] into = runs;
        long hash = rolling;
        int end = held;
        for (int i = 0, word = words; i < count; i++, word++) {
            hash = hash * BASE + hashes[i] - ring[(word - runWords) & (RING - 1)] * leavingWeight;
            ring[word & (RING - 1)] = hashes[i];
            into[end] = KeyHash.of(hash, BASE) >>> 1;
            end += (runWords - 2 - word) >>> 31;
        }
        rolling = hash;
        words += count;
        fillBins(held, end, 0);
        for (int i = held; i < end; i++) {
            into[held] = into[i];
            held += (int) (~(highest - into[i]) >>> 63);
        }
    }

    /** Returns how many bins were empty before. A later round never displaces an earlier one. */
    private int fillBins(int from, int to, int round) {
        long[] least = bins;
        long seed = round * BASE;
        long roundBits = (long) round << ROUND_SHIFT;
        int filled = 0;
        for (int i = from; i < to; i++) {
            long hash = KeyHash.mix(runs[i] + seed, ODD);
            int bin = (int) (hash >>> 25) & (BINS - 1);
            long old = least[bin];
            long gain = (roundBits | (hash * BASE) >>> (Long.SIZE - ROUND_SHIFT)) - old;
            filled += (int) (old >>> 62);
            least[bin] = old + (gain & gain >> 63);
        }
        return filled;
    }

    /** Sorts the distinct runs that make the sketch. Hashes are uniform, so it first tries a cut that leaves few others. */
    private void sortLowest() {
        int enough = Sketches.RUNS * 3 / 2;
        for (long cut; ; enough *= 2) {
            cut = held <= enough ? highest : highest / held * enough;
            int count = 0;
            for (int i = 0; i < held; i++) {
                sorted[2 * count] = runs[i];
                count += (int) (~(cut - runs[i]) >>> 63);
            }
            radix.sort(0, count);
            lowest = Math.min(count, 1);
            for (int i = 1; i < count && lowest < Sketches.RUNS; i++) {
                sorted[2 * lowest] = sorted[2 * i];
                lowest += sorted[2 * i] == sorted[2 * lowest - 2] ? 0 : 1;
            }
            if (lowest == Sketches.RUNS || cut == highest) {
                return;
            }
        }
    }

    private void holdOnlyLowest() {
        for (held = 0; held < lowest; held++) {
            runs[held] = sorted[2 * held];
        }
        highest = lowest == Sketches.RUNS ? runs[lowest - 1] : highest;
    }
}
