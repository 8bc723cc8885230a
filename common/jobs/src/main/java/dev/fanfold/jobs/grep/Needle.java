package dev.fanfold.jobs.grep;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of bytes, each one of a set, that can be searched for eight places at a time. The search probes only the
 * three rarest positions, each by the bits that its bytes share, and looks at the rest where all three agree.
 */
final class Needle {
    /** Rough costs, in cycles: of scanning a byte, of a place that passes the probes, and of a line that is tried. */
    private static final double SCAN_COST = 0.4;

    private static final double PROBE_HIT_COST = 30;
    private static final double LINE_COST = 100;

    private final ByteSet[] positions;
    private final int first;
    private final int second;
    private final int third;

    Needle(List<ByteSet> positions) {
        this.positions = positions.toArray(new ByteSet[0]);
        this.first = rarestExcept(-1, -1);
        this.second = rarestExcept(first, -1);
        this.third = rarestExcept(first, second);
    }

    private int rarestExcept(int taken, int alsoTaken) {
        int rarest = -1;
        for (int i = 0; i < positions.length; i++) {
            if (i != taken && i != alsoTaken && (rarest < 0 || positions[i].probeRate < positions[rarest].probeRate)) {
                rarest = i;
            }
        }
        return rarest < 0 ? taken : rarest;
    }

    int length() {
        return positions.length;
    }

    Needle followedBy(Needle other) {
        List<ByteSet> both = new ArrayList<>(List.of(positions));
        both.addAll(List.of(other.positions));
        return new Needle(both);
    }

    /** Estimates the cycles that searching for this needle takes for each byte of input. */
    double cost() {
        if (positions.length == 0) {
            return Double.POSITIVE_INFINITY;
        }
        double probeHits = 1;
        double hits = 1;
        for (int i = 0; i < positions.length; i++) {
            probeHits *= i == first || i == second || i == third ? positions[i].probeRate : 1;
            hits *= positions[i].rate;
        }
        return SCAN_COST + PROBE_HIT_COST * probeHits + LINE_COST * hits;
    }

    /** Returns the first place from {@code from} where the needle lies and ends by {@code to}, or else {@code to}. */
    int find(byte[] bytes, int from, int to) {
        int starts = to - positions.length + 1;
        for (int at = from; at < starts; at++) {
            at = probe(bytes, at, starts - Long.BYTES);
            if (at < starts && liesAt(bytes, at)) {
                return at;
            }
        }
        return to;
    }

    /** Returns the first place that passes the probes, or one past {@code last} that was not probed. */
    private int probe(byte[] bytes, int from, int last) {
        int offset1 = first;
        int offset2 = second;
        int offset3 = third;
        long mask1 = positions[offset1].sharedMask;
        long mask2 = positions[offset2].sharedMask;
        long mask3 = positions[offset3].sharedMask;
        long bits1 = positions[offset1].sharedBits;
        long bits2 = positions[offset2].sharedBits;
        long bits3 = positions[offset3].sharedBits;
        int at = from;
        for (; at < last; at += Long.BYTES) {
            long differences = ((Bytes.getLong(bytes, at + offset1) & mask1) ^ bits1)
                    | ((Bytes.getLong(bytes, at + offset2) & mask2) ^ bits2)
                    | ((Bytes.getLong(bytes, at + offset3) & mask3) ^ bits3);
            // A borrow may mark bytes above a zero one too, but the lowest mark is always right.
            long zeros = (differences - Bytes.LOW_BITS) & ~differences & Bytes.HIGH_BITS;
            if (zeros != 0) {
                return at + (Long.numberOfTrailingZeros(zeros) >>> 3);
            }
        }
        return at;
    }

    private boolean liesAt(byte[] bytes, int at) {
        for (int i = 0; i < positions.length; i++) {
            if (!positions[i].members[bytes[at + i] & 0xFF]) {
                return false;
            }
        }
        return true;
    }

    /** The bytes that may stand at one position, and how common they are in the input. */
    static final class ByteSet {
        private final boolean[] members;

        /** The bits on which all members agree, and their values, each repeated in every byte. */
        private final long sharedMask;

        private final long sharedBits;
        private final double rate;

        /** The share of input bytes that have the shared bits. */
        private final double probeRate;

        /** Takes at least one member, and each byte value's share of the input. */
        ByteSet(boolean[] members, double[] byteRates) {
            this.members = members;
            int inAll = 0xFF;
            int inAny = 0;
            double memberRate = 0;
            for (int value = 0; value < members.length; value++) {
                if (members[value]) {
                    inAll &= value;
                    inAny |= value;
                    memberRate += byteRates[value];
                }
            }
            int mask = ~(inAll ^ inAny) & 0xFF;
            double passing = 0;
            for (int value = 0; value < members.length; value++) {
                passing += (value & mask) == inAll ? byteRates[value] : 0;
            }
            this.sharedMask = mask * Bytes.LOW_BITS;
            this.sharedBits = inAll * Bytes.LOW_BITS;
            this.rate = memberRate;
            this.probeRate = passing;
        }
    }
}
