package dev.fanfold.engine.shuffle;

import java.util.Arrays;

/**
 * Finds the places of a {@link TallyTable}'s entries by their hashes, in open-addressed slots of one int each:
 *
 * <pre>
 * the high bits of the hash | the entry's place        or 0 if empty
 * </pre>
 */
final class TallyIndex {
    static final int NO_ENTRY = 0;

    /** The most that a key takes, as the slots are a power of two and at most half full. */
    static final int MAX_BYTES_PER_KEY = 4 * Integer.BYTES;

    private final int[] slots;
    private final int placeMask;

    /** Makes room for so many keys, with places from 1 up to {@code maxPlace}. */
    TallyIndex(int keys, int maxPlace) {
        slots = new int[4 * Integer.highestOneBit(keys - 1)];
        placeMask = 2 * Integer.highestOneBit(maxPlace) - 1;
    }

    long bytes() {
        return (long) Integer.BYTES * slots.length;
    }

    /** Gives each hash the place of the first entry that agrees with it, which is nearly always its key's, or none. */
    void guess(int[] hashes, int[] places, int count) {
        readFirstSlots(slots, hashes, places, count);
        for (int i = 0; i < count; i++) {
            int held = places[i];
            int hash = hashes[i];
            places[i] = (agrees(held, hash) ? held : slots[find(hash, hash)]) & placeMask;
        }
    }

    /** Returns the first slot from one on that is empty or agrees with a hash. A search starts at the hash itself. */
    int find(int from, int hash) {
        int slot = from & (slots.length - 1);
        while (slots[slot] != NO_ENTRY && !agrees(slots[slot], hash)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    int placeAt(int slot) {
        return slots[slot] & placeMask;
    }

    void set(int slot, int hash, int place) {
        slots[slot] = (hash & ~placeMask) | place;
    }

    /** Adds a key that it is known not to have. */
    void add(int hash, int place) {
        int slot = hash & (slots.length - 1);
        while (slots[slot] != NO_ENTRY) {
            slot = (slot + 1) & (slots.length - 1);
        }
        set(slot, hash, place);
    }

    void clear() {
        Arrays.fill(slots, NO_ENTRY);
    }

    private boolean agrees(int held, int hash) {
        return ((held ^ hash) & ~placeMask) == 0;
    }

    /** The fewer instructions this loop has, the more of its cache misses overlap. */
    private static void readFirstSlots(int[] slots, int[] hashes, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = slots[hashes[i] & (slots.length - 1)];
        }
    }
}
