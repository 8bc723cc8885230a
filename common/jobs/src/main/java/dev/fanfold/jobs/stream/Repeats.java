package dev.fanfold.jobs.stream;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * Shuffles a short pair once for all the times that it comes in a row under its key, as the lines of a mapper that
 * counts do. The reducer still gets every line, and a key's values stay in order.
 *
 * <p>Each key has one possible slot in a table of 1 MiB, and goes on uncounted while another key has it, so no input
 * makes this slow. No line holds an LF, so a value that starts with one is a repeated one.
 *
 * <pre>
 * slot:            key bytes 0 to 7 | its length, bytes 8 to 14 | the value's length, bytes 0 to 6 | times
 * repeated value:  LF | times (2 bytes) | the value
 * </pre>
 */
final class Repeats implements PairEmitter<Text, Text> {
    private static final int SLOT_BITS = 15;
    private static final int SLOT_WORDS = 4;
    private static final int MAX_KEY_BYTES = 15;
    private static final int MAX_VALUE_BYTES = 7;
    private static final int MAX_TIMES = 0xFFFF;
    private static final int HEADER_BYTES = 3;
    private static final int LENGTH_SHIFT = 56;

    /** A key that has repeated is likely to again, so it yields its slot to only one in so many others. */
    private static final int CLAIMS_PER_EVICTION = 32;

    private final PairEmitter<Text, Text> shuffle;
    private final long[] slots = new long[SLOT_WORDS << SLOT_BITS];
    private final byte[] keyBytes = new byte[2 * Long.BYTES];
    private final byte[] valueBytes = new byte[HEADER_BYTES + Long.BYTES];
    private final Text heldKey = new Text();
    private final Text heldValue = new Text();
    private int claims;

    Repeats(PairEmitter<Text, Text> shuffle) {
        this.shuffle = shuffle;
        valueBytes[0] = '\n';
    }

    /** Returns how many lines a shuffled value stands for. */
    static int times(Text shuffled) {
        return isRepeated(shuffled) ? (shuffled.byteAt(1) & 0xFF) << Byte.SIZE | (shuffled.byteAt(2) & 0xFF) : 1;
    }

    /** Returns the value that the command printed, perhaps in {@code view}. */
    static Text value(Text shuffled, Text view) {
        return isRepeated(shuffled) ? view.set(shuffled, HEADER_BYTES, shuffled.length()) : shuffled;
    }

    @Override
    public void emit(Text key, Text value) {
        if (key.length() > MAX_KEY_BYTES || !tryHold(key, value)) {
            shuffle.emit(key, value);
        }
    }

    /** Passes on all that is held back. */
    void flush() {
        for (int slot = 0; slot < slots.length; slot += SLOT_WORDS) {
            release(slot);
        }
    }

    /** Returns false, holding nothing of this key, if the pair must be passed on as it is. */
    private boolean tryHold(Text key, Text value) {
        long first = Bytes.getLong(key.array(), key.offset(), key.length());
        long second = pack(key, Long.BYTES);
        long hash = (first * 0x9E3779B97F4A7C15L + Long.rotateLeft(first, 29) + second) * 0xD6E8FEB86659FD93L;
        int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS)) * SLOT_WORDS;
        boolean fits = value.length() <= MAX_VALUE_BYTES;
        long packed = fits ? pack(value, 0) : -1;
        long times = slots[slot + 3];
        if (((slots[slot] ^ first) | (slots[slot + 1] ^ second)) == 0) {
            if (slots[slot + 2] == packed && times < MAX_TIMES) {
                slots[slot + 3]++;
                return true;
            }
        } else if (!fits || (times > 1 && ++claims % CLAIMS_PER_EVICTION != 0)) {
            return false;
        }
        release(slot);
        if (fits) {
            slots[slot] = first;
            slots[slot + 1] = second;
            slots[slot + 2] = packed;
            slots[slot + 3] = 1;
        }
        return fits;
    }

    /** Returns a text's length and its last bytes, of which there are at most 7 from {@code from} on. */
    private static long pack(Text text, int from) {
        return (long) text.length() << LENGTH_SHIFT
                | Bytes.getLong(text.array(), text.offset() + from, text.length() - from);
    }

    private void release(int slot) {
        int times = (int) slots[slot + 3];
        if (times == 0) {
            return;
        }
        slots[slot + 3] = 0;
        Bytes.setLong(keyBytes, 0, slots[slot]);
        Bytes.setLong(keyBytes, Long.BYTES, slots[slot + 1]);
        Bytes.setLong(valueBytes, HEADER_BYTES, slots[slot + 2]);
        valueBytes[1] = (byte) (times >>> Byte.SIZE);
        valueBytes[2] = (byte) times;
        int start = times == 1 ? HEADER_BYTES : 0;
        int end = HEADER_BYTES + (int) (slots[slot + 2] >>> LENGTH_SHIFT);
        shuffle.emit(
                heldKey.set(keyBytes, 0, (int) (slots[slot + 1] >>> LENGTH_SHIFT)),
                heldValue.set(valueBytes, start, end - start));
    }

    private static boolean isRepeated(Text shuffled) {
        return !shuffled.isEmpty() && shuffled.byteAt(0) == '\n';
    }
}
