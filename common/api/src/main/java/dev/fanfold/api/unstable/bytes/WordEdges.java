package dev.fanfold.api.unstable.bytes;

/**
 * Finds the words of UTF-8 text. It turns 64 bytes at a time into a mask of those inside a word, and lists where that
 * mask changes, so that the length of a word costs no mispredicted branch.
 */
public final class WordEdges {
    public static final int MOST_EXTRA_WORDS = Long.SIZE / 2;

    private static final int LETTERS = 1 << Character.UPPERCASE_LETTER
            | 1 << Character.LOWERCASE_LETTER
            | 1 << Character.TITLECASE_LETTER
            | 1 << Character.MODIFIER_LETTER
            | 1 << Character.OTHER_LETTER;
    private static final int MARKS =
            1 << Character.NON_SPACING_MARK | 1 << Character.ENCLOSING_MARK | 1 << Character.COMBINING_SPACING_MARK;
    private static final int CHUNK_BYTES = Long.SIZE;

    /** This byte and the next start U+0400 to U+047F, which are all letters and so need no look at a table. */
    private static final byte CYRILLIC_LEAD = (byte) 0xD0;

    /** Starts and ends of words, in turn. */
    private final int[] edges;

    private final int edgesPerRound;

    private int edgeCount;

    private byte[] bytes = {};
    private int position;
    private int end;

    /** 1 if the byte before {@link #position} is inside a word. */
    private long inWord;

    /** The mask of the next chunk's first bytes, where they finish a word's character from this one. */
    private long overhang;

    /** Each round finds about so many words, and at most {@link #MOST_EXTRA_WORDS} more. */
    public WordEdges(int wordsPerRound) {
        edgesPerRound = 2 * wordsPerRound;
        edges = new int[edgesPerRound + CHUNK_BYTES + 8];
    }

    public static boolean isPart(int codePoint) {
        return ((LETTERS | MARKS) >>> Character.getType(codePoint) & 1) != 0;
    }

    public void start(byte[] text, int from, int to) {
        bytes = text;
        position = from;
        end = to;
        inWord = 0;
        overhang = 0;
        edgeCount = 0;
    }

    /** Returns the array in which each round puts the start and the end of each of its words. */
    public int[] edges() {
        return edges;
    }

    /** Finds the next words, and returns how many, which is 0 only at the end. */
    public int nextRound() {
        int[] found = edges;
        int count = edgeCount & 1;
        found[0] = found[edgeCount - count];
        int chunk = position;
        // The chunk that starts at the very end closes a last word.
        for (; chunk <= end && count < edgesPerRound; chunk += CHUNK_BYTES) {
            long mask = wordMask(chunk);
            long changes = mask ^ (mask << 1 | inWord);
            inWord = mask >>> 63;
            int total = count + Long.bitCount(changes);
            // Eight a turn; those past the total are overwritten or never read.
            for (; count < total; count += 8) {
                for (int i = 0; i < 8; i++) {
                    found[count + i] = chunk + Long.numberOfTrailingZeros(changes);
                    changes &= changes - 1;
                }
            }
            count = total;
        }
        position = chunk;
        edgeCount = count;
        return count / 2;
    }

    private long wordMask(int chunk) {
        byte[] text = bytes;
        int length = end - chunk;
        long letters = 0;
        long all = 0;
        if (length >= CHUNK_BYTES) {
            for (int i = 0; i < CHUNK_BYTES; i += Long.BYTES) {
                long eight = Bytes.getLong(text, chunk + i);
                letters |= asciiLetters(eight) << i;
                all |= eight;
            }
        } else {
            for (int i = 0; i < length; i += Long.BYTES) {
                long eight = Bytes.getLong(text, chunk + i, length - i);
                letters |= asciiLetters(eight) << i;
                all |= eight;
            }
        }
        return (all & Bytes.HIGH_BITS) == 0 ? letters : withOtherScripts(chunk, letters);
    }

    private static long asciiLetters(long eight) {
        long lower = (eight | 0x20 * Bytes.LOW_BITS) & ~Bytes.HIGH_BITS;
        long fromA = lower + (0x80 - 'a') * Bytes.LOW_BITS;
        long pastZ = lower + (0x7F - 'z') * Bytes.LOW_BITS;
        return Bytes.pack(fromA & ~pastZ & ~eight & Bytes.HIGH_BITS);
    }

    private long withOtherScripts(int chunk, long asciiLetters) {
        int length = Math.min(CHUNK_BYTES, end - chunk);
        long high = 0;
        long second = 0;
        long third = 0;
        long cyrillic = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            long eight = Bytes.getLong(bytes, chunk + i, length - i);
            high |= Bytes.pack(eight & Bytes.HIGH_BITS) << i;
            second |= Bytes.pack(eight << 1 & Bytes.HIGH_BITS) << i;
            third |= Bytes.pack(eight << 2 & Bytes.HIGH_BITS) << i;
            cyrillic |= Bytes.pack(Bytes.matches(eight & ~Bytes.LOW_BITS, CYRILLIC_LEAD)) << i;
        }
        long leads = high & second;
        long twoByteLeads = leads & ~third & (high & ~second) >>> 1;
        long letters = twoByteLeads & cyrillic;
        long marks = 0;
        for (long rest = twoByteLeads & ~cyrillic; rest != 0; rest &= rest - 1) {
            int at = chunk + Long.numberOfTrailingZeros(rest);
            int block = bytes[at] & 0x1F;
            long lead = Long.lowestOneBit(rest);
            letters |= lead & -(TwoByteCharacters.LETTER_BITS[block] >>> bytes[at + 1] & 1);
            marks |= lead & -(TwoByteCharacters.MARK_BITS[block] >>> bytes[at + 1] & 1);
        }
        return withLongerCharacters(
                chunk, leads & ~twoByteLeads, asciiLetters | letters | letters << 1 | overhang, marks | marks << 1);
    }

    /** Adds the characters that start at {@code leads}, and returns the letters with the marks that follow them. */
    private long withLongerCharacters(int chunk, long leads, long knownLetters, long knownMarks) {
        long letters = knownLetters;
        long marks = knownMarks;
        long beyond = 0;
        for (long rest = leads; rest != 0; rest &= rest - 1) {
            int place = Long.numberOfTrailingZeros(rest);
            int size = Utf8.sizeAt(bytes, chunk + place, end);
            if (size > 0) {
                int type = Character.getType(Utf8.codePointAt(bytes, chunk + place, size));
                long ones = (1L << size) - 1;
                letters |= (ones * (LETTERS >>> type & 1)) << place;
                marks |= (ones * (MARKS >>> type & 1)) << place;
                beyond = ones >>> 1 >>> (63 - place);
            }
        }
        // Adding 1 at the start of a run of marks carries through all of it.
        long mask = letters | (marks & ~(marks + ((letters << 1 | inWord) & marks)));
        overhang = beyond & mask >> 63;
        return mask;
    }

    /** A bit for each character of two bytes, by the low bits of its first byte and then of its second. */
    private static final class TwoByteCharacters {
        static final long[] LETTER_BITS = bitsOf(LETTERS);
        static final long[] MARK_BITS = bitsOf(MARKS);

        private static long[] bitsOf(int types) {
            long[] bits = new long[32];
            for (int codePoint = 0x80; codePoint < 0x800; codePoint++) {
                bits[codePoint >> 6] |= (types >>> Character.getType(codePoint) & 1L) << codePoint;
            }
            return bits;
        }
    }
}
