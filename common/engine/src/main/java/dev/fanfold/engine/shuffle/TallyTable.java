package dev.fanfold.engine.shuffle;

import static dev.fanfold.engine.shuffle.TallyBatch.KEY_WORDS;
import static dev.fanfold.engine.shuffle.TallyIndex.NO_ENTRY;

import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;

/**
 * Combines tallies by key, and passes them on encoded when it is full or drained. A key's tallies leave in the order in
 * which they came.
 *
 * <p>{@linkplain TallyBatch Entries} lie in the order in which their keys were first seen, which keeps the frequent ones
 * together in the cache. The first is no key's, and equals none. Each step is taken for a whole batch of keys before
 * the next, so that their cache misses overlap.
 */
public final class TallyTable implements TallySink, AutoCloseable {
    /** Leaves the index some bits for the hash. */
    private static final long MAX_BUDGET_BYTES = 1 << 30;

    /** After a table of mostly unique keys, this many tables' worth go past uncombined before it is tried again. */
    private static final int BYPASSED_TABLES = 8;

    private final Workspace workspace;
    private final long budgetBytes;
    private final Tallies.Combiner combiner;
    private final PairSink out;
    private final int stride;
    private final TallyBatch batch;
    private final int[] hashes = new int[TallyBatch.KEYS];
    private final long[] pointers = new long[2 * TallyBatch.KEYS];
    private final int[] guesses = new int[TallyBatch.KEYS];
    private final Pages longKeys;
    private TallyIndex index;
    private long[] entries;
    private int end;
    private int capacity;
    private long added;
    private long toBypass;
    private boolean passedAny;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the prefetching loads alive.
    private long touched;

    private final TallyCodec codec;
    private final TextBuilder encoded = new TextBuilder();
    private final byte[] shortKey = new byte[KEY_WORDS * Long.BYTES];
    private final Text key = new Text();
    private final Text nothing = new Text();

    public TallyTable(Workspace workspace, long budgetBytes, TallyFolding folding, PairSink out) {
        this.workspace = workspace;
        this.budgetBytes = Math.min(budgetBytes, MAX_BUDGET_BYTES);
        this.combiner = folding.combiner();
        this.out = out;
        this.batch = new TallyBatch(folding.width());
        this.stride = batch.stride;
        this.longKeys = new Pages(workspace.memory());
        this.capacity = TallyBatch.KEYS;
        this.entries = workspace.memory().takeLongs((1 + capacity) * stride);
        this.index = new TallyIndex(capacity, capacity * stride);
        clear();
        this.codec = new TallyCodec(folding.width());
    }

    @Override
    public void add(Text key, long value) {
        batch.entries[batch.nextTally()] = value;
        addKey(key);
    }

    @Override
    public void add(Text key, long[] tally) {
        copy(tally, 0, batch.entries, batch.nextTally(), tally.length);
        addKey(key);
    }

    @Override
    public void addAll(byte[] bytes, int[] starts, int[] ends, long[] tallies, int count) {
        int width = stride - KEY_WORDS;
        for (int i = 0; i < count; i++) {
            copy(tallies, i * width, batch.entries, batch.nextTally(), width);
            if (batch.add(bytes, starts[i], ends[i] - starts[i])) {
                flushBatch();
            }
        }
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
        longKeys.clear();
        workspace.memory().give(entries);
    }

    private int size() {
        return end / stride - 1;
    }

    private void addKey(Text key) {
        if (batch.add(key.array(), key.offset(), key.length())) {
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
        int count = batch.size();
        if (!tryMakeRoom(count)) {
            toBypass = size() > 0.8 * added ? BYPASSED_TABLES * added : 0;
            drainTable();
        }
        if (toBypass > 0) {
            toBypass -= count;
            for (int at = 0; at < count * stride; at += stride) {
                passOn(batch.entries, at);
            }
        } else {
            added += count;
            hash(batch.entries, 0, count);
            index.guess(hashes, guesses, count);
            touched += touch(entries, guesses, count, stride - 1);
            prefetchLongKeys();
            combineAll(count);
        }
        batch.clear();
    }

    private void hash(long[] words, int from, int count) {
        for (int i = 0, at = from; i < count; i++, at += stride) {
            hashes[i] = batch.hash(words[at], words[at + 1]);
        }
    }

    private static long touch(long[] words, int[] places, int count, int last) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += words[places[i]] + words[places[i] + last];
        }
        return sum;
    }

    private void prefetchLongKeys() {
        int count = 0;
        for (int i = 0; i < batch.longCount(); i++) {
            long second = entries[guesses[batch.longNumbers[i]] + 1];
            pointers[count] = second;
            count += 2 & (int) (second >> 63);
        }
        longKeys.prefetch(pointers, 0, count, batch.longKeys().length() / Math.max(1, batch.longCount()) + 1);
    }

    private void combineAll(int count) {
        long[] incoming = batch.entries;
        long[] words = entries;
        for (int i = 0, from = 0; i < count; i++, from += stride) {
            int at = guesses[i];
            long second = incoming[from + 1];
            if (((words[at] ^ incoming[from]) | (words[at + 1] ^ second) | second >>> 63) != 0) {
                at = isSameKey(at, from) ? at : findOrInsert(hashes[i], from);
            }
            if (at != NO_ENTRY && !combiner.tryCombine(words, at + KEY_WORDS, incoming, from + KEY_WORDS)) {
                passOn(words, at);
                copy(incoming, from + KEY_WORDS, words, at + KEY_WORDS, stride - KEY_WORDS);
            }
        }
    }

    /** Returns the entry of the key at {@code from} in the batch, or none after giving it and its tally a new one. */
    private int findOrInsert(int hash, int from) {
        int slot = index.find(hash, hash);
        for (int at; (at = index.placeAt(slot)) != NO_ENTRY; slot = index.find(slot + 1, hash)) {
            if (isSameKey(at, from)) {
                return at;
            }
        }
        index.set(slot, hash, end);
        append(from);
        return NO_ENTRY;
    }

    private boolean isSameKey(int at, int from) {
        long held = entries[at + 1];
        long second = batch.entries[from + 1];
        if (entries[at] != batch.entries[from] || !TallyBatch.isLong(held & second)) {
            return entries[at] == batch.entries[from] && held == second;
        }
        return longKeys.hasKey(held, batch.longKeys().array(), TallyBatch.longStart(second), (int) second);
    }

    private void append(int from) {
        copy(batch.entries, from, entries, end, stride);
        if (TallyBatch.isLong(entries[end + 1])) {
            entries[end + 1] = TallyBatch.LONG_KEY | longKeys.append(batch.longKey(entries[end + 1], key), nothing);
        }
        end += stride;
    }

    /** For the few longs that most tallies have, a loop or a call would cost more than the copying. */
    private static void copy(long[] source, int from, long[] target, int to, int count) {
        if (count > 4) {
            System.arraycopy(source, from, target, to, count);
            return;
        }
        target[to] = source[from];
        target[to + count - 1] = source[from + count - 1];
        if (count > 2) {
            target[to + 1] = source[from + 1];
            target[to + count - 2] = source[from + count - 2];
        }
    }

    /** Grows, within the budget, until so many more keys fit. A batch always fits an empty table. */
    private boolean tryMakeRoom(int count) {
        int size = size();
        if (size > 0 && longKeys.bytes() > budgetBytes - index.bytes() - (long) Long.BYTES * stride * capacity) {
            return false;
        }
        if (size + count <= capacity) {
            return true;
        }
        // Long keys will grow with the entries.
        long bytesPerKey = (long) Long.BYTES * stride + longKeys.bytes() / size + TallyIndex.MAX_BYTES_PER_KEY;
        long larger = Math.min(budgetBytes / bytesPerKey, (capacity < 1 << 20 ? 4L : 2L) * capacity);
        if (larger < capacity + Math.max(TallyBatch.KEYS, capacity / 4)) {
            return false;
        }
        grow((int) larger);
        return true;
    }

    /** Entries go back in the order in which they came, so the frequent ones get the first slots that they try. */
    private void grow(int keys) {
        long[] larger = workspace.memory().takeLongs((1 + keys) * stride);
        System.arraycopy(entries, 0, larger, 0, end);
        workspace.memory().give(entries);
        entries = larger;
        capacity = keys;
        index = new TallyIndex(keys, keys * stride);
        for (int at = stride; at < end; at += TallyBatch.KEYS * stride) {
            reindex(at, Math.min(TallyBatch.KEYS, (end - at) / stride));
        }
    }

    private void reindex(int from, int count) {
        hash(entries, from, count);
        for (int i = 0; i < count; i++) {
            index.add(hashes[i], from + i * stride);
        }
    }

    private void drainTable() {
        for (int at = stride; at < end; at += stride) {
            passOn(entries, at);
            if (TallyBatch.isLong(entries[at + 1])) {
                // Whoever takes the pairs can then copy them into these very pages.
                longKeys.releaseBefore(entries[at + 1]);
            }
        }
        longKeys.clear();
        index.clear();
        clear();
    }

    private void clear() {
        entries[NO_ENTRY + 1] = 0;
        end = stride;
        added = 0;
    }

    private void passOn(long[] words, int at) {
        long second = words[at + 1];
        if (TallyBatch.isLong(second) && words == entries) {
            longKeys.read(second, key, nothing);
        } else if (TallyBatch.isLong(second)) {
            batch.longKey(second, key);
        } else {
            Bytes.setLong(shortKey, 0, words[at]);
            Bytes.setLong(shortKey, Long.BYTES, second);
            key.set(shortKey, 0, TallyBatch.shortLength(second));
        }
        passedAny = true;
        out.put(key, codec.encode(words, at + KEY_WORDS, encoded.clear()));
    }
}
