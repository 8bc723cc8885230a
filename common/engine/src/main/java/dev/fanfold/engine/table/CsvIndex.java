package dev.fanfold.engine.table;

import static dev.fanfold.api.Bytes.HIGH_BITS;
import static dev.fanfold.api.Bytes.LOW_BITS;
import static dev.fanfold.engine.table.Dialect.QUOTE;

import dev.fanfold.api.Bytes;
import java.util.Arrays;

/**
 * Finds where the fields of a batch of rows end. It turns each 64 bytes into one mask of their separators, clears
 * those inside quotes, and lists the rest, so that no branch depends on a single byte.
 *
 * <pre>
 * bytes      a , b b \n c , " , " \n
 * fieldEnds  -1  1  4  6  10          field i lies between fieldEnds[i] and fieldEnds[i + 1]
 * rowEnds    2  4                     how many fields there are up to each row's end
 * </pre>
 */
final class CsvIndex {
    /** How far past the end of its range the index reads. */
    static final int SLACK_BYTES = Long.SIZE;

    static final int MAX_FIELDS = 1_000_000;

    /** Few enough for a batch and its bytes to stay in the first-level cache. */
    private static final int BATCH_FIELDS = 2048;

    private static final long SEVEN_BITS = ~HIGH_BITS;

    private final int[] rowEnds = new int[BATCH_FIELDS + 2 * Long.SIZE];
    private int[] fieldEnds = new int[BATCH_FIELDS + 2 * Long.SIZE];
    private Dialect dialect = new Dialect((byte) ',', false);
    private int fields;
    private int start;

    /** All ones if the last block ended inside quotes, and otherwise 0. */
    private long inQuotes;

    /** 1 if the last block ended with a closing quote, and otherwise 0. */
    private long justClosed;

    private boolean irregular;
    private boolean ascii;

    void use(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Indexes some of the whole rows in a range that starts with a row, and returns how many. */
    int scan(byte[] bytes, int from, int to) {
        int delimiter = dialect.delimiter();
        long delimiters = delimiter * LOW_BITS;
        int[] ends = fieldEnds;
        int[] rows = rowEnds;
        int rowCount = 0;
        int fieldCount = 0;
        long anyBits = 0;
        ends[0] = from - 1;
        start = from;
        inQuotes = 0;
        justClosed = 0;
        irregular = false;
        for (int at = from; at < to; at += Long.SIZE) {
            if (fieldCount >= BATCH_FIELDS) {
                if (rowCount > 0 || fieldCount > MAX_FIELDS) {
                    break;
                }
                ends = roomForBlock(fieldCount);
            }
            long separators = 0;
            long noQuote = HIGH_BITS;
            for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
                long word = Bytes.getLong(bytes, at + i);
                long low = word & SEVEN_BITS;
                long plain = differs(low, delimiters) & differs(low, '\n' * LOW_BITS) & differs(low, '\r' * LOW_BITS);
                separators |= Bytes.pack(~(plain | word) & HIGH_BITS) << i;
                noQuote &= differs(low, QUOTE * LOW_BITS);
                anyBits |= word;
            }
            long inRange = to - at >= Long.SIZE ? -1 : (1L << (to - at)) - 1;
            separators &= inRange;
            if (((noQuote ^ HIGH_BITS) | inQuotes | justClosed) != 0) {
                separators &= ~quoted(bytes, at, inRange, separators);
            }
            for (; separators != 0; separators &= separators - 1) {
                int end = at + Long.numberOfTrailingZeros(separators);
                ends[++fieldCount] = end;
                rows[rowCount] = fieldCount;
                rowCount += -(bytes[end] ^ delimiter) >>> 31;
            }
        }
        fields = fieldCount;
        ascii = (anyBits & HIGH_BITS) == 0;
        return rowCount;
    }

    int[] fieldEnds() {
        return fieldEnds;
    }

    int rowEnd(int row) {
        return rowEnds[row];
    }

    /** Returns how many fields were found, with those of an unfinished last row. */
    int fields() {
        return fields;
    }

    boolean isAscii() {
        return ascii;
    }

    /** Returns whether text follows a closing quote anywhere in the batch. */
    boolean isIrregular() {
        return irregular;
    }

    /** Sets the high bit of each byte that differs between two words of seven-bit bytes. */
    private static long differs(long word, long pattern) {
        return (word ^ pattern) + SEVEN_BITS;
    }

    private int[] roomForBlock(int fieldCount) {
        if (fieldCount + Long.SIZE >= fieldEnds.length) {
            fieldEnds = Arrays.copyOf(fieldEnds, 2 * fieldEnds.length);
        }
        return fieldEnds;
    }

    /** Returns the mask of a block's bytes from each opening quote up to its closing one. */
    private long quoted(byte[] bytes, int at, long inRange, long separators) {
        long quotes = 0;
        for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
            quotes |= Bytes.pack(Bytes.matches(Bytes.getLong(bytes, at + i), QUOTE)) << i;
        }
        quotes &= inRange;
        long inside = runningParity(quotes) ^ inQuotes;
        long startsField = at == start || dialect.endsField(bytes[at - 1]) ? 1 : 0;
        long mayOpen = (separators | quotes) << 1 | startsField | justClosed;
        if ((quotes & inside & ~mayOpen) != 0) {
            quotes = withoutTextQuotes(bytes, at, quotes);
            inside = runningParity(quotes) ^ inQuotes;
        }
        long closing = quotes & ~inside;
        irregular |= ((closing << 1 | justClosed) & ~(separators | quotes) & inRange) != 0;
        inQuotes = inside >> 63;
        justClosed = closing >>> 63;
        return inside;
    }

    /** Keeps the quotes that open or close a value, which an inch mark in {@code 5" nail} does not. */
    private long withoutTextQuotes(byte[] bytes, int at, long quotes) {
        long kept = 0;
        boolean open = inQuotes != 0;
        for (long rest = quotes; rest != 0; rest &= rest - 1) {
            long quote = Long.lowestOneBit(rest);
            boolean doubled = ((kept << 1 | justClosed) & quote) != 0;
            if (open || doubled || startsField(bytes, at + Long.numberOfTrailingZeros(quote))) {
                kept |= quote;
                open = !open;
            }
        }
        return kept;
    }

    private boolean startsField(byte[] bytes, int position) {
        int before = position - 1;
        while (before >= start && dialect.isPadding(bytes[before])) {
            before--;
        }
        return before < start || dialect.endsField(bytes[before]);
    }

    /** Sets each bit to the parity of itself and those below it. */
    private static long runningParity(long bits) {
        long parity = bits ^ bits << 1;
        parity ^= parity << 2;
        parity ^= parity << 4;
        parity ^= parity << 8;
        parity ^= parity << 16;
        return parity ^ parity << 32;
    }
}
