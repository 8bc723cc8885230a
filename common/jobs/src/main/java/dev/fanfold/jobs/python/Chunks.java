package dev.fanfold.jobs.python;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/**
 * Reads Python's pairs from the shuffle. A key is its ordered bytes. A value is a pickle of that key with some of its
 * values, or a count of values that are 1.
 */
final class Chunks {
    private static final int FRAME_BYTES = 256 << 10;

    /** No pickle starts with this. */
    private static final byte COUNT = 0;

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

    /** Those of the key that no frame has had room for. */
    private long ones;

    Chunks(Cursor<Text, Text> sorted) {
        this.sorted = sorted;
        more = sorted.next();
    }

    static Text ofOnes(long count, TextBuilder empty) {
        return OrderedLongs.append(count, empty.appendByte(COUNT)).text();
    }

    boolean hasMore() {
        return more || ones > 0;
    }

    /** Adds up to so many chunks to a frame, and returns how many. */
    int fill(Frame frame, int most) {
        TextBuilder content = frame.content();
        boolean inCounts = false;
        int chunks = 0;
        for (; hasMore() && chunks < most && content.length() < FRAME_BYTES; chunks++) {
            if (ones > 0 || isCount()) {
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
        return sorted.value().byteAt(0) == COUNT;
    }

    /** Python goes through bytes as it does through a list of their numbers. */
    private void appendOnes(TextBuilder pickle) {
        if (ones == 0) {
            key.clear().append(sorted.key());
            do {
                ones += OrderedLongs.read(sorted.value(), 1);
                more = sorted.next();
            } while (more && isCount() && sorted.key().equals(key.text()));
        }
        int now = (int) Math.min(ones, FRAME_BYTES);
        ones -= now;
        string.set(key.text(), 1, key.length());
        appendLength(pickle.appendByte(STRING), string.length()).append(string);
        appendLength(pickle.appendByte(BYTES), now);
        for (int i = 0; i < now; i++) {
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
