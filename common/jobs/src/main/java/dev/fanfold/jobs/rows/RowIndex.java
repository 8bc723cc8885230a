package dev.fanfold.jobs.rows;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Encoded rows by their keys, in memory. The rows of one key are chained in the order in which they came. Each entry is
 * four ints (the next entry, the key's last entry, the key's length, the row's length), its key if it is the
 * first, and its row.
 */
public final class RowIndex {
    public static final int NONE = -1;

    private static final int HEAD_BYTES = 2 * Long.BYTES;

    /** The most that the slots take for a key. */
    private static final int ENTRY_OVERHEAD_BYTES = 4 * Long.BYTES;

    private static final byte[] NO_HEAD = new byte[HEAD_BYTES];

    /** With a secret seed, nobody can make keys that collide. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final boolean onlyFirst;
    private final TextBuilder entries = new TextBuilder();
    private final Text view = new Text();

    /** Each used slot is a key's hash and one more than the place of its first entry. */
    private long[] slots = new long[1 << 10];

    private int keys;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads of prefetch.
    private long touched;

    /** {@code onlyFirst} says that a key's later rows are not wanted. */
    public RowIndex(boolean onlyFirst) {
        this.onlyFirst = onlyFirst;
    }

    /** Returns the key's first entry. */
    public int add(Text key, Text row) {
        int hash = hash(key);
        int slot = slotOf(key, hash);
        int first = (int) slots[slot] - 1;
        if (first != NONE && onlyFirst) {
            return first;
        }
        int entry = entries.length();
        int keyLength = first == NONE ? key.length() : 0;
        byte[] bytes = entries.append(NO_HEAD, 0, HEAD_BYTES)
                .append(key.array(), key.offset(), keyLength)
                .append(row)
                .text()
                .array();
        Bytes.setLong(bytes, entry, pair(entry, NONE));
        Bytes.setLong(bytes, entry + Long.BYTES, pair(row.length(), keyLength));
        if (first == NONE) {
            slots[slot] = pair(hash, entry + 1);
            if (++keys == slots.length / 2) {
                grow();
            }
        } else {
            int last = (int) (Bytes.getLong(bytes, first) >>> Integer.SIZE);
            Bytes.setLong(bytes, last, pair(last, entry));
            Bytes.setLong(bytes, first, pair(entry, after(first)));
        }
        return first == NONE ? entry : first;
    }

    /** As {@link #row}, for the key of a first entry. */
    public Text key(int first) {
        byte[] bytes = entries.text().array();
        return view.set(bytes, first + HEAD_BYTES, (int) Bytes.getLong(bytes, first + Long.BYTES));
    }

    public void clear() {
        entries.clear();
        Arrays.fill(slots, 0);
        keys = 0;
    }

    public long bytes() {
        return entries.length() + (long) ENTRY_OVERHEAD_BYTES * keys;
    }

    public int hash(Text key) {
        return (int) (KeyHash.of(key, seed) >>> Integer.SIZE);
    }

    /** Loads the slots of some hashes, and the entries that they lead to. */
    public void prefetch(int[] hashes, int count) {
        byte[] bytes = entries.text().array();
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += bytes[(int) slots[hashes[i] & (slots.length - 1)]];
        }
        touched = sum;
    }

    /** Returns a key's first entry, or {@link #NONE}. */
    public int first(Text key, int hash) {
        return (int) slots[slotOf(key, hash)] - 1;
    }

    /** Returns the next entry with the same key, or {@link #NONE}. */
    public int after(int entry) {
        return (int) Bytes.getLong(entries.text().array(), entry);
    }

    /** Returns an entry's row, borrowed until the next call of any method. */
    public Text row(int entry) {
        byte[] bytes = entries.text().array();
        long lengths = Bytes.getLong(bytes, entry + Long.BYTES);
        return view.set(bytes, entry + HEAD_BYTES + (int) lengths, (int) (lengths >>> Integer.SIZE));
    }

    /** Returns the key's slot, or the free one that it would take. */
    private int slotOf(Text key, int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long used; (used = slots[slot]) != 0; slot = (slot + 1) & mask) {
            int entry = (int) used - 1;
            if ((int) (used >>> Integer.SIZE) == hash && key(entry).equals(key)) {
                break;
            }
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];

        int mask = slots.length - 1;
        for (long used : old) {
            int slot = (int) (used >>> Integer.SIZE) & mask;
            while (used != 0 && slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] |= used;
        }
    }

    private static long pair(int high, int low) {
        return (long) high << Integer.SIZE | (low & 0xFFFFFFFFL);
    }
}
