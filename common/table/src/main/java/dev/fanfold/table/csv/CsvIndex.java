package dev.fanfold.table.csv;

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
    static final int MAX_FIELDS = 1_000_000;

    /** Gives enough rows to spread the cost of starting on each column. */
    private static final int BATCH_BYTES = 4 * ByteMasks.WINDOW_BYTES;

    /** Room for the place before the first field, and for what listing writes past the last. */
    private static final int SLACK_FIELDS = 16;

    private final ByteMasks masks = new ByteMasks();
    private final int[] rowEnds = new int[BATCH_BYTES + SLACK_FIELDS];
    /** For each block of the window, the mask of the bytes that end a field. */
    private final long[] fieldMasks = new long[ByteMasks.WINDOW_BYTES / Long.SIZE];

    private int[] fieldEnds = new int[ByteMasks.WINDOW_BYTES + SLACK_FIELDS];
    private Dialect dialect = Dialect.COMMAS;
    private int fields;
    private int start;

    /** All ones if the last block ended inside quotes, and otherwise 0. */
    private long inQuotes;

    /** 1 if the last block ended with a closing quote, and otherwise 0. */
    private long justClosed;

    private boolean irregular;
    private boolean ledIn;

    /** Has a bit set if a separator lies inside quotes. */
    private long quotedSeparators;

    private long anyQuotes;
    private int rows;

    void use(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Indexes some of the whole rows in a range that starts with a row, and returns how many. */
    int scan(byte[] bytes, int from, int to) {
        fieldEnds[0] = from - 1;
        fields = 0;
        start = from;
        inQuotes = 0;
        justClosed = 0;
        irregular = false;
        ledIn = false;
        quotedSeparators = 0;
        anyQuotes = 0;
        rows = 0;
        for (int at = from, length;
                at < to && (rows == 0 || at - from < BATCH_BYTES) && fields <= MAX_FIELDS;
                at += length) {
            length = Math.min(ByteMasks.WINDOW_BYTES, to - at);
            if (fields + length + SLACK_FIELDS > fieldEnds.length) {
                fieldEnds = Arrays.copyOf(fieldEnds, 2 * fieldEnds.length);
            }
            masks.load(bytes, at, length, dialect.delimiter());
            unquote(bytes, at, length);
            listRows(length);
            listFields(at, length);
        }
        return rows;
    }

    int[] fieldEnds() {
        return fieldEnds;
    }

    int[] rowEnds() {
        return rowEnds;
    }

    boolean hasQuotes() {
        return anyQuotes != 0;
    }

    int rowEnd(int row) {
        return rowEnds[row];
    }

    /** Returns how many fields were found, with those of an unfinished last row. */
    int fields() {
        return fields;
    }

    /** Returns whether text follows a closing quote anywhere in the batch. */
    boolean isIrregular() {
        return irregular;
    }

    /** Returns whether anything comes before an opening quote anywhere in the batch. */
    boolean hasLeadIn() {
        return ledIn;
    }

    boolean hasQuotedSeparators() {
        return quotedSeparators != 0;
    }

    private void unquote(byte[] bytes, int window, int length) {
        long quoting = dialect.quote() == Dialect.NONE ? 0 : -1;
        for (int block = 0; block < length; block += Long.SIZE) {
            long separators = masks.separators(block);
            long quotes = masks.quotesAndLineEnds(block) & ~separators & quoting;
            if ((quotes | inQuotes | justClosed) != 0) {
                anyQuotes |= quotes;
                long inRange = -1L >>> (Long.SIZE - Math.min(length - block, Long.SIZE));
                separators &= ~quoted(bytes, window + block, inRange, separators, quotes);
            }
            fieldMasks[block >>> 6] = separators;
        }
    }

    private void listFields(int window, int length) {
        int[] ends = fieldEnds;
        int count = fields;

        for (int block = 0; block < length; block += Long.SIZE) {
            long rest = fieldMasks[block >>> 6];
            int total = count + Long.bitCount(rest);
            // Ten a turn, so that most tables need the same number of turns for every block.
            do {
                rest = listFive(listFive(rest, window + block, ends, count + 1), window + block, ends, count + 6);
                count += 10;
            } while (count < total);
            count = total;
        }
        fields = count;
    }

    /** Stores the places of a mask's five lowest bits, or anything for those it lacks, and returns the other bits. */
    private static long listFive(long mask, int block, int[] ends, int at) {
        long rest = mask;
        for (int i = 0; i < 5; i++) {
            ends[at + i] = block + Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
        }
        return rest;
    }

    /** Comes before the window's fields are listed. */
    private void listRows(int length) {
        int[] ends = rowEnds;
        int count = rows;
        int before = fields;
        for (int block = 0; block < length; block += Long.SIZE) {
            long separators = fieldMasks[block >>> 6];
            long rest = separators & masks.quotesAndLineEnds(block);
            int total = count + Long.bitCount(rest);
            do {
                ends[count] = before + Long.bitCount(separators & (rest ^ (rest - 1)));
                rest &= rest - 1;
                ends[count + 1] = before + Long.bitCount(separators & (rest ^ (rest - 1)));
                rest &= rest - 1;
                count += 2;
            } while (count < total);
            count = total;
            before += Long.bitCount(separators);
        }
        rows = count;
    }

    /** Returns the mask of a block's bytes from each opening quote up to its closing one. */
    private long quoted(byte[] bytes, int at, long inRange, long separators, long allQuotes) {
        long quotes = dialect.escape() == Dialect.NONE ? allQuotes : withoutEscaped(bytes, at, allQuotes);
        long inside = runningParity(quotes) ^ inQuotes;
        long startsField = at == start || dialect.endsField(bytes[at - 1]) ? 1 : 0;
        long mayOpen = (separators | quotes) << 1 | startsField | justClosed;
        if ((quotes & inside & ~mayOpen) != 0) {
            quotes = withoutTextQuotes(bytes, at, quotes);
            inside = runningParity(quotes) ^ inQuotes;
        }
        long closing = quotes & ~inside;
        irregular |= ((closing << 1 | justClosed) & ~(separators | quotes) & inRange) != 0;
        quotedSeparators |= inside & separators;
        inQuotes = inside >> 63;
        justClosed = closing >>> 63;
        return inside;
    }

    private long withoutEscaped(byte[] bytes, int at, long quotes) {
        long kept = quotes;
        for (long rest = quotes; rest != 0; rest &= rest - 1) {
            if (dialect.escapesBefore(bytes, start, at + Long.numberOfTrailingZeros(rest)) % 2 != 0) {
                kept ^= Long.lowestOneBit(rest);
            }
        }
        return kept;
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
        while (before >= start && dialect.isLeadIn(bytes[before])) {
            before--;
        }
        boolean starts = before < start || dialect.endsField(bytes[before]);
        ledIn |= starts && before < position - 1;
        return starts;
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
