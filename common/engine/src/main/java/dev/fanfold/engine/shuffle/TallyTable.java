package dev.fanfold.engine.shuffle;

import static dev.fanfold.engine.shuffle.TallyBatch.KEY_WORDS;
import static dev.fanfold.engine.shuffle.TallyIndex.NO_ENTRY;

import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;

/**
 * Combines tallies by key, and passes them on encoded when it is full or drained. A key's tallies leave in the order in
 * which they came.
 *
 * <p>An entry is a {@linkplain TallyBatch key} and its tally. Entries lie in the order in which their keys were first seen, which keeps the frequent ones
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
    private final int width;
    private final TallyBatch batch = new TallyBatch();

    /** The tallies that came with the keys of the batch. */
    private final long[] incoming;

    private final long[] zeros;

    private final int[] hashes = new int[TallyBatch.KEYS];
    private final long[] pointers = new long[2 * TallyBatch.KEYS];
    private final int[] places = new int[TallyBatch.KEYS];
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
        this.width = folding.width();
        this.zeros = new long[width];
        this.stride = KEY_WORDS + width;
        this.incoming = new long[TallyBatch.KEYS * width];
        this.longKeys = new Pages(workspace.memory());
        this.capacity = TallyBatch.KEYS;
        this.entries = workspace.memory().takeLongs((1 + capacity) * stride);
        this.index = new TallyIndex(capacity, capacity * stride);
        clear();
        this.codec = new TallyCodec(folding.width());
    }

    @Override
    public void add(Text key, long value) {
        incoming[batch.size()] = value;
        addKey(key);
    }

    @Override
    public void add(Text key, long[] tally) {
        copy(tally, 0, incoming, batch.size() * width, width);
        addKey(key);
    }

    @Override
    public void foldAll(byte[] bytes, int[] starts, int[] ends, int count, TallyColumns.Fold fold) {
        if (batch.size() > 0) {
            flushBatch();
        }
        try {
            for (int from = 0; from < count; from += TallyBatch.KEYS) {
                batch.load(bytes, starts, ends, from, Math.min(TallyBatch.KEYS, count - from));
                foldBatch(from, fold);
            }
        } catch (RuntimeException e) {
            throw workspace.fatal(e);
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
        if (admit()) {
            findEntries(true);
            combineAll(batch.size());
        } else {
            bypass();
        }
        batch.clear();
    }

    private void foldBatch(int from, TallyColumns.Fold fold) {
        int count = batch.size();
        if (admit()) {
            findEntries(false);
            fold.into(entries, places, from, count);
        } else {
            Arrays.fill(incoming, 0, count * width, 0);
            for (int i = 0; i < count; i++) {
                places[i] = i * width;
            }
            fold.into(incoming, places, from, count);
            bypass();
        }
        batch.clear();
    }

    /** Makes room for the batch, and returns false if it should go past the table. */
    private boolean admit() {
        workspace.pulse();
        int count = batch.size();
        if (!tryMakeRoom(count)) {
            toBypass = size() > 0.8 * added ? BYPASSED_TABLES * added : 0;
            drainTable();
        }
        if (toBypass > 0) {
            toBypass -= count;
            return false;
        }
        added += count;
        return true;
    }

    private void bypass() {
        for (int i = 0; i < batch.size(); i++) {
            long second = batch.keys[2 * i + 1];
            passOn(
                    TallyBatch.isLong(second) ? batch.longKey(second, key) : shortKey(batch.keys, 2 * i),
                    incoming,
                    i * width);
        }
    }

    /**
     * Sets the place of each key's tally. A new key gets zeros, or with {@code takesIncoming} its own tally and a place
     * in the first entry.
     */
    private void findEntries(boolean takesIncoming) {
        int count = batch.size();
        hashKeys(count);
        int cold = index.guess(hashes, places, count);
        touched += touch(entries, index.coldPlaces(), cold, stride - 1);
        prefetchLongKeys();
        confirm(count, takesIncoming);
    }

    private void hashKeys(int count) {
        long[] keys = batch.keys;
        for (int i = 0; i < count; i++) {
            hashes[i] = batch.hash(keys[2 * i], keys[2 * i + 1]);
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
            long second = entries[places[batch.longNumbers[i]] + 1];
            pointers[count] = second;
            count += 2 & (int) (second >> 63);
        }
        longKeys.prefetch(pointers, 0, count, batch.meanLongLength() + 1);
    }

    private void confirm(int count, boolean takesIncoming) {
        long[] keys = batch.keys;
        long[] words = entries;
        for (int i = 0; i < count; i++) {
            int at = places[i];
            long second = keys[2 * i + 1];
            if (((words[at] ^ keys[2 * i]) | (words[at + 1] ^ second) | second >>> 63) != 0) {
                at = isSameKey(at, i) ? at : findOrInsert(i, takesIncoming);
            }
            places[i] = at + KEY_WORDS;
        }
    }

    private void combineAll(int count) {
        long[] words = entries;
        for (int i = 0, from = 0; i < count; i++, from += width) {
            int at = places[i];
            if (at != NO_ENTRY + KEY_WORDS && !combiner.tryCombine(words, at, incoming, from)) {
                passOn(at - KEY_WORDS);
                copy(incoming, from, words, at, width);
            }
        }
    }

    private int findOrInsert(int number, boolean takesIncoming) {
        int hash = hashes[number];
        int slot = index.find(hash, hash);
        for (int at; (at = index.placeAt(slot)) != NO_ENTRY; slot = index.find(slot + 1, hash)) {
            if (isSameKey(at, number)) {
                return at;
            }
        }
        index.set(slot, hash, end);
        int at = append(number);
        copy(takesIncoming ? incoming : zeros, takesIncoming ? number * width : 0, entries, at + KEY_WORDS, width);
        return takesIncoming ? NO_ENTRY : at;
    }

    private boolean isSameKey(int at, int number) {
        long held = entries[at + 1];
        long first = batch.keys[2 * number];
        long second = batch.keys[2 * number + 1];
        if (entries[at] != first || !TallyBatch.isLong(held & second)) {
            return entries[at] == first && held == second;
        }
        return longKeys.hasKey(held, batch.longBytes(), TallyBatch.longStart(second), (int) second);
    }

    private int append(int number) {
        int at = end;
        long second = batch.keys[2 * number + 1];
        entries[at] = batch.keys[2 * number];
        entries[at + 1] = TallyBatch.isLong(second)
                ? TallyBatch.LONG_KEY | longKeys.append(batch.longKey(second, key), nothing)
                : second;
        end += stride;
        return at;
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
        for (int i = 0, at = from; i < count; i++, at += stride) {
            hashes[i] = batch.hash(entries[at], entries[at + 1]);
        }
        for (int i = 0; i < count; i++) {
            index.add(hashes[i], from + i * stride);
        }
    }

    private void drainTable() {
        for (int at = stride; at < end; at += stride) {
            passOn(at);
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

    private void passOn(int at) {
        long second = entries[at + 1];
        if (TallyBatch.isLong(second)) {
            longKeys.read(second, key, nothing);
        } else {
            shortKey(entries, at);
        }
        passOn(key, entries, at + KEY_WORDS);
    }

    private void passOn(Text tallyKey, long[] words, int at) {
        passedAny = true;
        out.put(tallyKey, codec.encode(words, at, encoded.clear()));
    }

    private Text shortKey(long[] words, int at) {
        Bytes.setLong(shortKey, 0, words[at]);
        Bytes.setLong(shortKey, Long.BYTES, words[at + 1]);
        return key.set(shortKey, 0, TallyBatch.shortLength(words[at + 1]));
    }
}
