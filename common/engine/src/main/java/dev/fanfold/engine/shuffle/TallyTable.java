package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Combines tallies by key in an open-addressed table, and passes them on encoded when it is full or drained. A key's
 * tallies leave in the order in which they came. A slot is two longs for the key, then the tally:
 *
 * <pre>
 * empty:        any           | 0
 * to 15 bytes:  bytes 0 to 7  | length + 1 (8 bits), bytes 8 to 14
 * longer:       the key's hash | 1 (1 bit), the key's pointer
 * </pre>
 *
 * Keys are gathered in a batch of the same layout, whose slots are all fetched before any is probed, so that the
 * cache misses overlap.
 */
public final class TallyTable implements TallySink, AutoCloseable {
    private static final int KEY_WORDS = 2;
    private static final int MAX_INLINE_BYTES = 15;
    private static final long LONG_KEY = Long.MIN_VALUE;
    private static final int BATCH_KEYS = 256;
    private static final int MAX_BATCH_KEY_BYTES = 1 << 16;
    private static final int FIRST_SLOTS = 1 << 12;

    /** After a table of mostly unique keys, this many tables' worth go past uncombined before it is tried again. */
    private static final int BYPASSED_TABLES = 8;

    private final Workspace workspace;
    private final long budgetBytes;
    private final Tallies.Combiner combiner;
    private final PairSink out;
    private final int stride;
    private final int maxSlots;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long otherSeed = ThreadLocalRandom.current().nextLong();

    private final long[] batch;
    private final int[] homes = new int[BATCH_KEYS];
    private final Pages batchKeys;
    private int batchEnd;

    private final Pages keys;
    private long[] table;
    private int slots;
    private int size;
    private long added;
    private long toBypass;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the prefetching loads alive.
    private long touched;

    private final TallyCodec codec;
    private final TextBuilder encoded = new TextBuilder();
    private final byte[] inlineKey = new byte[2 * Long.BYTES];
    private final Text key = new Text();
    private final Text otherKey = new Text();
    private final Text nothing = new Text();

    public TallyTable(Workspace workspace, long budgetBytes, TallyFolding folding, PairSink out) {
        this.workspace = workspace;
        this.budgetBytes = budgetBytes;
        this.combiner = folding.combiner();
        this.out = out;
        this.stride = KEY_WORDS + folding.width();
        this.maxSlots = (int) Math.max(2 * BATCH_KEYS, budgetBytes * 3 / 4 / Long.BYTES / stride);
        this.batch = new long[BATCH_KEYS * stride];
        this.batchKeys = new Pages(workspace.memory());
        this.keys = new Pages(workspace.memory());
        this.codec = new TallyCodec(folding.width());
        this.slots = Math.min(maxSlots, FIRST_SLOTS);
        this.table = new long[slots * stride];
    }

    @Override
    public void add(Text key, long value) {
        int at = batchEnd;
        batch[at + KEY_WORDS] = value;
        addKey(key, at);
    }

    @Override
    public void add(Text key, long[] tally) {
        int at = batchEnd;
        for (int i = KEY_WORDS; i < stride; i++) {
            batch[at + i] = tally[i - KEY_WORDS];
        }
        addKey(key, at);
    }

    /** Passes on all that it holds. */
    public void drain() {
        flushBatch();
        drainTable();
    }

    @Override
    public void close() {
        keys.clear();
        batchKeys.clear();
        workspace.memory().give(table);
    }

    private void addKey(Text key, int at) {
        long[] words = batch;
        int length = key.length();
        batchEnd = at + stride;
        if (length > MAX_INLINE_BYTES) {
            addLongKey(key, at);
            return;
        }
        words[at] = Bytes.getLong(key.array(), key.offset(), length);
        words[at + 1] =
                Bytes.getLong(key.array(), key.offset() + Long.BYTES, length - Long.BYTES) | (length + 1L) << 56;
        if (batchEnd == words.length) {
            flushBatch();
        }
    }

    private void addLongKey(Text key, int at) {
        batch[at] = KeyHash.of(key, seed);
        batch[at + 1] = LONG_KEY | batchKeys.append(key, nothing);
        if (batchEnd == batch.length || batchKeys.bytes() > MAX_BATCH_KEY_BYTES) {
            flushBatch();
        }
    }

    private void flushBatch() {
        try {
            combineBatch();
        } catch (RuntimeException e) {
            throw workspace.fatal(e);
        }
    }

    private void combineBatch() {
        workspace.pulse();
        int count = batchEnd / stride;
        batchEnd = 0;
        if (size + count > slots / 8 * 5 || keys.bytes() > budgetBytes - (long) Long.BYTES * slots * stride) {
            makeRoom();
        }
        if (toBypass > 0) {
            toBypass -= count;
            for (int i = 0; i < count; i++) {
                passOn(batch, i * stride, batchKeys);
            }
        } else {
            added += count;
            fetch(count);
            if (batchKeys.bytes() > 0) {
                fetchLongKeys(count);
            }
            probe(count);
        }
        batchKeys.clear();
    }

    private void fetch(int count) {
        long[] words = batch;
        long[] slotWords = table;
        int[] places = homes;
        for (int i = 0, at = 0; i < count; i++, at += stride) {
            places[i] = homeOf(words[at], words[at + 1]);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += slotWords[places[i]] + slotWords[places[i] + stride - 1];
        }
        touched += sum;
    }

    /** Fetches the long keys that the batch's will be compared with: those of equal hash, at or next to their home. */
    private void fetchLongKeys(int count) {
        long sum = 0;
        for (int i = 0, at = 0; i < count; i++, at += stride) {
            int slot = table[homes[i]] == batch[at] ? homes[i] : after(homes[i]);
            if (table[slot + 1] < 0 && table[slot] == batch[at]) {
                sum += keys.touch(table[slot + 1]);
            }
        }
        touched += sum;
    }

    private void probe(int count) {
        long[] words = batch;
        long[] slotWords = table;
        for (int i = 0, at = 0; i < count; i++, at += stride) {
            long second = words[at + 1];
            int slot = homes[i];
            if (((slotWords[slot] ^ words[at]) | (slotWords[slot + 1] ^ second) | second >>> 63) != 0) {
                slot = findOrInsert(slot, at);
            }
            if (slot >= 0 && !combiner.tryCombine(slotWords, slot + KEY_WORDS, words, at + KEY_WORDS)) {
                passOn(slotWords, slot, keys);
                copyTally(at, slot);
            }
        }
    }

    /** Returns the slot that has the key at {@code batch[at]}, or -1 after giving it and its tally a new one. */
    private int findOrInsert(int home, int at) {
        long first = batch[at];
        long second = batch[at + 1];
        int slot = home;
        for (long held; (held = table[slot + 1]) != 0; slot = after(slot)) {
            if (table[slot] == first && ((held & second) < 0 ? isSameLongKey(held, second) : held == second)) {
                return slot;
            }
        }
        if (second < 0) {
            batchKeys.read(second, key, otherKey);
            second = LONG_KEY | keys.append(key, nothing);
        }
        table[slot] = first;
        table[slot + 1] = second;
        copyTally(at, slot);
        size++;
        return -1;
    }

    private boolean isSameLongKey(long inTable, long inBatch) {
        keys.read(inTable, key, nothing);
        batchKeys.read(inBatch, otherKey, nothing);
        return key.equals(otherKey);
    }

    private void copyTally(int at, int slot) {
        for (int i = KEY_WORDS; i < stride; i++) {
            table[slot + i] = batch[at + i];
        }
    }

    private int homeOf(long first, long second) {
        long withoutPointer = second & ~(second >> 63);
        // The second multiplication spreads keys that differ in a few bits, which an unlucky seed would bunch.
        return KeyHash.scale(KeyHash.mix(first ^ seed, withoutPointer ^ otherSeed) * 0x9E3779B97F4A7C15L, slots)
                * stride;
    }

    private int after(int slot) {
        int next = slot + stride;
        return next == slots * stride ? 0 : next;
    }

    private void makeRoom() {
        // Long keys will grow with the slots, and both must fit.
        double bytesPerSlot = Long.BYTES * stride + (double) keys.bytes() / slots;
        int affordable = (int) Math.min(maxSlots, budgetBytes / bytesPerSlot);
        if (affordable > slots + slots / 4 + 2 * BATCH_KEYS) {
            grow((int) Math.min(affordable, (slots < 1 << 20 ? 4L : 2L) * slots));
        } else {
            toBypass = size > 0.8 * added ? BYPASSED_TABLES * added : 0;
            drainTable();
        }
    }

    private void grow(int newSlots) {
        long[] old = table;
        int oldEnd = slots * stride;
        table = workspace.memory().takeZeroedLongs(newSlots * stride);
        slots = newSlots;
        for (int from = 0; from < oldEnd; from += stride) {
            if (old[from + 1] != 0) {
                int slot = homeOf(old[from], old[from + 1]);
                while (table[slot + 1] != 0) {
                    slot = after(slot);
                }
                for (int i = 0; i < stride; i++) {
                    table[slot + i] = old[from + i];
                }
            }
        }
        workspace.memory().give(old);
    }

    private void drainTable() {
        for (int from = 0; from < slots; from += BATCH_KEYS) {
            drainSlots(from * stride, Math.min(slots, from + BATCH_KEYS) * stride);
        }
        keys.clear();
        size = 0;
        added = 0;
    }

    private void drainSlots(int from, int to) {
        int[] taken = homes;
        int count = 0;
        for (int slot = from; slot < to; slot += stride) {
            taken[count] = slot;
            count += (int) ((table[slot + 1] | -table[slot + 1]) >>> 63);
        }
        if (keys.bytes() > 0) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += table[taken[i] + 1] < 0 ? keys.touch(table[taken[i] + 1]) : 0;
            }
            touched += sum;
        }
        for (int i = 0; i < count; i++) {
            passOn(table, taken[i], keys);
            table[taken[i] + 1] = 0;
        }
    }

    private void passOn(long[] words, int at, Pages longKeys) {
        long second = words[at + 1];
        if (second < 0) {
            longKeys.read(second, key, otherKey);
        } else {
            Bytes.setLong(inlineKey, 0, words[at]);
            Bytes.setLong(inlineKey, Long.BYTES, second);
            key.set(inlineKey, 0, (int) (second >>> 56) - 1);
        }
        out.put(key, codec.encode(words, at + KEY_WORDS, encoded.clear()));
    }
}
