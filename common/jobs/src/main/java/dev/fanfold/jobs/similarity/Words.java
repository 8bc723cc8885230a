package dev.fanfold.jobs.similarity;

import static dev.fanfold.api.unstable.bytes.Bytes.HIGH_BITS;
import static dev.fanfold.api.unstable.bytes.Bytes.LOW_BITS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.Utf8;
import java.text.Normalizer;
import java.util.function.ObjIntConsumer;

/**
 * Hashes a text's words, as they are in NFKC and lower case. It first cuts the text at every ASCII byte that is no letter
 * or digit. Nearly every piece of most texts is then one short word of ASCII, and only the others are decoded.
 */
final class Words {
    /** The most hashes that are passed on at once. */
    static final int BATCH = 512;

    private static final int SHORT_BYTES = 2 * Long.BYTES;

    /** Without this bit, the two cases of an ASCII letter are one, and the digits are still apart from the letters. */
    private static final int CASE_BIT = 0x20;

    // No word has these bytes, so none makes a factor zero.
    private static final long FIRST_SEED = 0xE7A1D9B5C38F6D4BL;
    private static final long SECOND_SEED = 0xA4C1F3D79B8562EDL;

    private final ObjIntConsumer<long[]> out;
    private final long[] hashes = new long[BATCH];

    /** Starts and ends of pieces, in turn. */
    private final int[] edges = new int[BATCH + Long.SIZE];

    private final TextBuilder word = new TextBuilder();
    private int count;

    /** {@code out} borrows the hashes of some words, and is told how many. */
    Words(ObjIntConsumer<long[]> out) {
        this.out = out;
    }

    /** What is not UTF-8 separates words. */
    void scan(Text text) {
        byte[] bytes = text.array();
        int end = text.offset() + text.length();
        int found = 0;
        long inPiece = 0;
        // The chunk that starts at the very end closes a last piece.
        for (int chunk = text.offset(); chunk <= end; chunk += Long.SIZE) {
            long mask = pieceMask(bytes, chunk, end - chunk);
            for (long changes = mask ^ (mask << 1 | inPiece); changes != 0; changes &= changes - 1) {
                edges[found++] = chunk + Long.numberOfTrailingZeros(changes);
            }
            inPiece = mask >>> 63;
            if (found >= BATCH || end - chunk < Long.SIZE) {
                addPieces(bytes, found & -2);
                edges[0] = edges[Math.max(0, found - 1)];
                found &= 1;
            }
        }
    }

    /** Marks the letters and digits of ASCII, and all bytes beyond it, among up to 64. */
    private static long pieceMask(byte[] bytes, int from, int length) {
        long mask = 0;
        if (length >= Long.SIZE) {
            for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
                mask |= pieceBits(Bytes.getLong(bytes, from + at)) << at;
            }
        } else {
            for (int at = 0; at < length; at += Long.BYTES) {
                mask |= pieceBits(Bytes.getLong(bytes, from + at, length - at)) << at;
            }
        }
        return mask;
    }

    private static long pieceBits(long eight) {
        long ascii = eight & ~HIGH_BITS;
        return Bytes.pack(
                (between(ascii | CASE_BIT * LOW_BITS, 'a', 'z') | between(ascii, '0', '9') | eight) & HIGH_BITS);
    }

    private static long between(long ascii, char first, char last) {
        return (ascii + (0x80 - first) * LOW_BITS) & ~(ascii + (0x7F - last) * LOW_BITS);
    }

    private void addPieces(byte[] bytes, int edgeCount) {
        for (int edge = 0; (edge = addShort(bytes, edge, edgeCount)) < edgeCount; edge += 2) {
            addWithCare(bytes, edges[edge], edges[edge + 1]);
            if (count > BATCH - (edgeCount - edge) / 2) {
                flush();
            }
        }
        flush();
    }

    /** Adds pieces for as long as they are short words of ASCII, and returns the edge of the first other. */
    private int addShort(byte[] bytes, int firstEdge, int edgeCount) {
        int[] places = edges;
        long[] into = hashes;
        int at = count;
        int edge = firstEdge;
        for (; edge < edgeCount; edge += 2) {
            int from = places[edge];
            int length = places[edge + 1] - from;
            long first = Bytes.getLong(bytes, from, length);
            long second = Bytes.getLong(bytes, from + Long.BYTES, length - Long.BYTES);
            if (length > SHORT_BYTES || ((first | second) & HIGH_BITS) != 0) {
                break;
            }
            into[at++] = hash(first & ~(CASE_BIT * LOW_BITS), second & ~(CASE_BIT * LOW_BITS));
        }
        count = at;
        return edge;
    }

    private void addWithCare(byte[] bytes, int from, int to) {
        int stable = Letters.STABLE;
        for (int at = from, size; at < to && stable != 0; at += size) {
            size = Utf8.sizeAt(bytes, at, to);
            stable &= size == 0 ? 0 : Letters.traitsOf(Utf8.codePointAt(bytes, at, size));
        }
        if (stable != 0) {
            addNormalized(bytes, from, to);
        } else {
            byte[] normalized = Normalizer.normalize(new String(bytes, from, to - from, UTF_8), Normalizer.Form.NFKC)
                    .getBytes(UTF_8);
            addNormalized(normalized, 0, normalized.length);
        }
    }

    private void addNormalized(byte[] bytes, int from, int to) {
        int last = 0;
        for (int at = from, size; at < to; at += size) {
            size = Utf8.sizeAt(bytes, at, to);
            int traits = Letters.traitsOf(Utf8.codePointAt(bytes, at, size));
            if ((traits & Letters.MARK) == 0) {
                if ((traits & last & Letters.JOINS) == 0) {
                    endWord();
                }
                last = traits;
            }
            int lower = traits & Letters.LOWER;
            if ((last & (Letters.JOINS | Letters.ALONE)) == 0) {
                continue;
            }
            if (lower < 0x80) {
                word.appendByte(lower & ~CASE_BIT);
            } else {
                word.appendByte(0x80 | lower >> 16).appendByte(lower >> 8).appendByte(lower);
            }
        }
        endWord();
    }

    private void endWord() {
        int length = word.length();
        if (length == 0) {
            return;
        }
        if (count == BATCH) {
            flush();
        }
        byte[] bytes = word.text().array();
        hashes[count++] = length > SHORT_BYTES
                ? KeyHash.of(word.text(), FIRST_SEED)
                : hash(Bytes.getLong(bytes, 0, length), Bytes.getLong(bytes, Long.BYTES, length - Long.BYTES));
        word.clear();
    }

    private static long hash(long first, long second) {
        return KeyHash.mix(first ^ FIRST_SEED, second ^ SECOND_SEED);
    }

    private void flush() {
        out.accept(hashes, count);
        count = 0;
    }
}
