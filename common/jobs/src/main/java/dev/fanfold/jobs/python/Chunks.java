package dev.fanfold.jobs.python;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/**
 * Python's pairs in the shuffle. A key is its ordered bytes. A value is a pickle of that key with some of its values,
 * or a single byte that counts values of 1. Counts are the commonest values by far, and adding them up here spares
 * Python two calls for each.
 */
final class Chunks {
    private static final int FRAME_BYTES = 256 << 10;

    /** Opcodes of pickle's protocol 3. */
    private static final byte MARK = '(';

    private static final byte STRING = 'X';
    private static final byte BYTES = 'B';
    private static final byte PAIR = (byte) 0x86;
    private static final byte TUPLE = 't';
    private static final byte STOP = '.';

    private final Cursor<Text, Text> sorted;
    private final TextBuilder key = new TextBuilder();
    private final Text string = new Text();
    private boolean more;

    Chunks(Cursor<Text, Text> sorted) {
        this.sorted = sorted;
        more = sorted.next();
    }

    /** Emits the pairs of a frame of {@link Frame#PAIRS} or {@link Frame#COUNTS}. */
    static void emit(Frame frame, PairEmitter<Text, Text> out) {
        Text key = new Text();
        Text value = new Text();
        boolean counts = frame.kind() == Frame.COUNTS;
        int pairs = counts ? frame.count() - 1 : frame.count() / 2;
        Text numbers = counts ? frame.item(pairs, new Text()) : null;
        for (int i = 0; i < pairs; i++) {
            out.emit(frame.item(i, key), numbers != null ? value.set(numbers, i, i + 1) : frame.item(pairs + i, value));
        }
    }

    boolean hasMore() {
        return more;
    }

    /** Adds up to so many chunks to a frame, and returns how many. */
    int fill(Frame frame, int most) {
        TextBuilder content = frame.content();
        boolean inCounts = false;
        int chunks = 0;
        for (; more && chunks < most && content.length() < FRAME_BYTES; chunks++) {
            if (isCount()) {
                appendOnes(inCounts ? content : content.appendByte(MARK));
                inCounts = true;
            } else {
                endCounts(frame, inCounts).add(sorted.value());
                inCounts = false;
                more = sorted.next();
            }
        }
        endCounts(frame, inCounts);
        return chunks;
    }

    private boolean isCount() {
        return sorted.value().length() == 1;
    }

    /** Python goes through bytes as it does through a list of their numbers. */
    private void appendOnes(TextBuilder pickle) {
        key.clear().append(sorted.key());
        int ones = 0;
        do {
            ones += sorted.value().byteAt(0) & 0xFF;
            more = sorted.next();
        } while (more && ones < FRAME_BYTES && isCount() && sorted.key().equals(key.text()));
        string.set(key.text(), 1, key.length());
        appendLength(pickle.appendByte(STRING), string.length()).append(string);
        appendLength(pickle.appendByte(BYTES), ones);
        for (int i = 0; i < ones; i++) {
            pickle.appendByte(1);
        }
        pickle.appendByte(PAIR);
    }

    private static Frame endCounts(Frame frame, boolean any) {
        if (any) {
            frame.content().appendByte(TUPLE).appendByte(STOP);
            frame.endItem();
        }
        return frame;
    }

    private static TextBuilder appendLength(TextBuilder pickle, int length) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            pickle.appendByte(length >>> shift);
        }
        return pickle;
    }
}
