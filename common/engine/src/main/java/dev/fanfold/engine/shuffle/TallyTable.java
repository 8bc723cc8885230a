package dev.fanfold.engine.shuffle;

import static dev.fanfold.engine.shuffle.TallyBatch.KEY_WORDS;

import dev.fanfold.api.Bytes;
import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.Arrays;

/**
 * Combines tallies by key, and passes them on encoded when it is full or drained. A key's tallies leave in the order in
 * which they came.
 *
 * <p>An entry is a {@linkplain TallyBatch head} followed by its tail. Entries lie in the order in which their keys were
 * first seen, which keeps the frequent ones together in the cache, and are found through an open-addressed index:
 *
 * <pre>
 * slot:  some bits of the key's hash | the entry's place        or 0
 * </pre>
 *
 * Each step is taken for a whole batch of keys before the next, so that their cache misses overlap.
 */
public final class TallyTable implements TallySink, AutoCloseable {
    private static final int FIRST_SLOTS = 1 << 13;

    private static final int SLOTS_PER_KEY = 2;
    private static final int STEP_ENTRIES = 256;

    /** The place of a first entry that equals no key. */
    private static final int NO_ENTRY = 0;

    /** Leaves a slot some bits for the hash. */
    private static final long MAX_BUDGET_BYTES = 1 << 30;

    /** After a table of mostly unique keys, this many tables' worth go past uncombined before it is tried again. */
    private static final int BYPASSED_TABLES = 8;

    private final Workspace workspace;
    private final long budgetBytes;
    private final Tallies.Combiner combiner;
    private final PairSink out;
    private final int stride;
    private final TallyBatch batch;
    private final int placeMask;
    private final int[] hashes = new int[TallyBatch.KEYS];
    private final int[] guesses = new int[TallyBatch.KEYS];

    private int[] index = new int[FIRST_SLOTS];

    private long[] entries;
    private int end;
    private int size;
    private long added;
    private long toBypass;
    private boolean passedAny;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the prefetching loads alive.
    private long touched;

    private final TallyCodec codec;
    private final TextBuilder encoded = new TextBuilder();
    private final byte[] keyBytes = new byte[TallyBatch.MAX_KEY_BYTES];
    private final Text key = new Text();

    public TallyTable(Workspace workspace, long budgetBytes, TallyFolding folding, PairSink out) {
        this.workspace = workspace;
        this.budgetBytes = Math.min(budgetBytes, MAX_BUDGET_BYTES);
        this.combiner = folding.combiner();
        this.out = out;
        this.batch = new TallyBatch(folding.width());
        this.stride = batch.stride;
        this.entries = workspace.memory().takeLongs(2 * batch.maxWords());
        this.placeMask = (int) (2 * Long.highestOneBit(this.budgetBytes / Long.BYTES + 2L * batch.maxWords()) - 1);
        clear();
        this.codec = new TallyCodec(folding.width());
    }

    @Override
    public void add(Text key, long value) {
        batch.heads[batch.nextTally()] = value;
        addKey(key);
    }

    @Override
    public void add(Text key, long[] tally) {
        copy(tally, 0, batch.heads, batch.nextTally(), tally.length);
        addKey(key);
    }

    /** Passes on all that it holds, and returns whether that is all it ever passed on, so that no key came twice. */
    public boolean drain() {
        flushBatch();
        boolean heldAll = !passedAny;
        drainTable();
        return heldAll;
    }

    @Override
    public void close() {
        workspace.memory().give(entries);
    }

    private void addKey(Text key) {
        if (key.length() > TallyBatch.MAX_KEY_BYTES) {
            passOnHugeKey(key);
        } else if (batch.add(key)) {
            flushBatch();
        }
    }

    private void passOnHugeKey(Text huge) {
        try {
            workspace.pulse();
            put(huge, batch.heads, batch.nextTally());
        } catch (RuntimeException e) {
            throw workspace.fatal(e);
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
        int count = batch.size();
        if (!tryMakeRoom(count)) {
            toBypass = size > 0.8 * added ? BYPASSED_TABLES * added : 0;
            drainTable();
        }
        if (toBypass > 0) {
            toBypass -= count;
            for (int at = 0; at < count * stride; at += stride) {
                passOn(batch.heads, at, batch.tails, TallyBatch.tailStart(batch.heads[at + 1]));
            }
        } else {
            added += count;
            hashAll(count);
            readHomeSlots(index, hashes, guesses, count);
            guessAll(count);
            touched += touch(entries, guesses, count, stride - 1) + touchTails();
            combineAll(count);
        }
        batch.clear();
    }

    private void hashAll(int count) {
        long[] heads = batch.heads;
        for (int i = 0, at = 0; i < count; i++, at += stride) {
            hashes[i] = batch.hash(heads[at], heads[at + 1]);
        }
    }

    private static void readHomeSlots(int[] index, int[] hashes, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = index[hashes[i] & (index.length - 1)];
        }
    }

    /** Turns each key's first slot into the first entry that agrees with its hash, which is nearly always its own. */
    private void guessAll(int count) {
        for (int i = 0; i < count; i++) {
            int held = guesses[i];
            int hash = hashes[i];
            guesses[i] = (((held ^ hash) & ~placeMask) == 0 ? held : index[findSlot(hash, hash)]) & placeMask;
        }
    }

    /** Returns the first slot from one on that is empty or agrees with a hash. */
    private int findSlot(int from, int hash) {
        int slot = from & (index.length - 1);
        while (index[slot] != NO_ENTRY && ((index[slot] ^ hash) & ~placeMask) != 0) {
            slot = after(slot);
        }
        return slot;
    }

    private static long touch(long[] words, int[] places, int count, int last) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += words[places[i]] + words[places[i] + last];
        }
        return sum;
    }

    private long touchTails() {
        long sum = 0;
        for (int i = 0; i < batch.longKeyCount(); i++) {
            int number = batch.longKeys[i];
            int last = entryWords(batch.heads[number * stride + 1]) - 1;
            sum += entries[guesses[number] + (stride + last) / 2] + entries[guesses[number] + last];
        }
        return sum;
    }

    private void combineAll(int count) {
        long[] heads = batch.heads;
        long[] words = entries;
        for (int i = 0, from = 0; i < count; i++, from += stride) {
            int at = guesses[i];
            long second = heads[from + 1];
            if (((words[at] ^ heads[from]) | (words[at + 1] ^ second) | second >>> 63) != 0) {
                at = findOrInsert(hashes[i], from);
            }
            if (at != NO_ENTRY && !combiner.tryCombine(words, at + KEY_WORDS, heads, from + KEY_WORDS)) {
                passOn(words, at, words, at + stride);
                copy(heads, from + KEY_WORDS, words, at + KEY_WORDS, stride - KEY_WORDS);
            }
        }
    }

    /** Returns the entry of the key at {@code from} in the batch, or none after giving it and its tally a new one. */
    private int findOrInsert(int hash, int from) {
        int slot = findSlot(hash, hash);
        for (; index[slot] != NO_ENTRY; slot = findSlot(slot + 1, hash)) {
            if (isSameKey(index[slot] & placeMask, from)) {
                return index[slot] & placeMask;
            }
        }
        index[slot] = (hash & ~placeMask) | end;
        append(from);
        return NO_ENTRY;
    }

    private boolean isSameKey(int at, int from) {
        long[] words = entries;
        long second = batch.heads[from + 1];
        if (words[at] != batch.heads[from] || !TallyBatch.isLong(second)) {
            return words[at] == batch.heads[from] && words[at + 1] == second;
        }
        int tail = TallyBatch.tailStart(second);
        int count = TallyBatch.tailWords((int) second);
        return words[at + 1] == (second & TallyBatch.WITHOUT_PLACE)
                && Arrays.equals(words, at + stride, at + stride + count, batch.tails, tail, tail + count);
    }

    private void append(int from) {
        long second = batch.heads[from + 1];
        copy(batch.heads, from, entries, end, stride);
        if (TallyBatch.isLong(second)) {
            entries[end + 1] = second & TallyBatch.WITHOUT_PLACE;
            int count = TallyBatch.tailWords((int) second);
            System.arraycopy(batch.tails, TallyBatch.tailStart(second), entries, end + stride, count);
        }
        end += entryWords(second);
        size++;
    }

    /** For the one to three longs that most tallies have, a loop or a call would cost more than the copying. */
    private static void copy(long[] source, int from, long[] target, int to, int count) {
        if (count > 4) {
            System.arraycopy(source, from, target, to, count);
            return;
        }
        int middle = count >> 1;
        target[to] = source[from];
        target[to + count - 1] = source[from + count - 1];
        if (count > 2) {
            target[to + 1] = source[from + 1];
            target[to + middle] = source[from + middle];
        }
    }

    private int entryWords(long second) {
        return TallyBatch.isLong(second) ? stride + TallyBatch.tailWords((int) second) : stride;
    }

    private int after(int slot) {
        return (slot + 1) & (index.length - 1);
    }

    /** Grows, within the budget, until a batch fits. One always fits an empty table. */
    private boolean tryMakeRoom(int count) {
        long room = (budgetBytes - (long) Integer.BYTES * index.length) / Long.BYTES;
        int wanted = end + batch.maxWords();
        if (size > 0 && wanted > room) {
            return false;
        }
        if (wanted > entries.length) {
            long[] larger = workspace.memory().takeLongs((int) Math.min(room, grown(wanted)));
            System.arraycopy(entries, 0, larger, 0, end);
            workspace.memory().give(entries);
            entries = larger;
        }
        if (size + count > index.length / SLOTS_PER_KEY) {
            long slots = grown(index.length);
            if (Integer.BYTES * slots + (long) Long.BYTES * wanted > budgetBytes) {
                return false;
            }
            reindex((int) slots);
        }
        return true;
    }

    private static long grown(int length) {
        return (length < 1 << 21 ? 4L : 2L) * length;
    }

    /** Entries go back in the order in which they came, so the frequent ones get the first slots that they try. */
    private void reindex(int slots) {
        index = new int[slots];
        for (int at = stride; at < end; ) {
            at = reindexSome(at);
        }
    }

    private int reindexSome(int from) {
        int at = from;
        for (int i = 0; i < STEP_ENTRIES && at < end; i++, at += entryWords(entries[at + 1])) {
            int hash = batch.hash(entries[at], entries[at + 1]);
            int slot = hash & (index.length - 1);
            while (index[slot] != NO_ENTRY) {
                slot = after(slot);
            }
            index[slot] = (hash & ~placeMask) | at;
        }
        return at;
    }

    private void drainTable() {
        for (int at = stride; at < end; at += entryWords(entries[at + 1])) {
            passOn(entries, at, entries, at + stride);
        }
        Arrays.fill(index, NO_ENTRY);
        clear();
    }

    private void clear() {
        entries[NO_ENTRY + 1] = 0;
        end = stride;
        size = 0;
        added = 0;
    }

    private void passOn(long[] heads, int at, long[] tails, int tail) {
        long second = heads[at + 1];
        if (TallyBatch.isLong(second)) {
            for (int i = 0; i < TallyBatch.tailWords((int) second); i++) {
                Bytes.setLong(keyBytes, Long.BYTES * i, tails[tail + i]);
            }
        } else {
            Bytes.setLong(keyBytes, 0, heads[at]);
            Bytes.setLong(keyBytes, Long.BYTES, second);
        }
        put(key.set(keyBytes, 0, TallyBatch.length(second)), heads, at + KEY_WORDS);
    }

    private void put(Text key, long[] words, int tallyAt) {
        passedAny = true;
        out.put(key, codec.encode(words, tallyAt, encoded.clear()));
    }
}
