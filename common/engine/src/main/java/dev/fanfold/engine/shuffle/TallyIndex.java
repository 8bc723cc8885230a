package dev.fanfold.engine.shuffle;

import java.util.Arrays;

/**
 * Finds the places of a {@link TallyTable}'s entries by their hashes, in open-addressed slots of one int each:
 *
 * <pre>
 * the high bits of the hash | the entry's place        or 0 if empty
 * </pre>
 *
 * In front of them stands a small copy of the slots that were filled first, which are mostly those of frequent keys. It
 * stays in the cache, where each frequent key's own slot would take a line and a page of its own.
 */
final class TallyIndex {
    static final int NO_ENTRY = 0;

    /** The most that a key takes, as the slots are a power of two and at most half full. */
    static final int MAX_BYTES_PER_KEY = 4 * Integer.BYTES;

    private static final int MAX_FRONT_SLOTS = 1 << 15;

    private final int[] front;
    private final int[] coldNumbers = new int[TallyBatch.KEYS];
    private final int[] coldPlaces = new int[TallyBatch.KEYS];
    private final int[] slots;
    private final int placeMask;

    /** Makes room for so many keys, with places from 1 up to {@code maxPlace}. */
    TallyIndex(int keys, int maxPlace) {
        slots = new int[4 * Integer.highestOneBit(keys - 1)];
        front = new int[Math.min(MAX_FRONT_SLOTS, 8 * slots.length)];
        placeMask = 2 * Integer.highestOneBit(maxPlace) - 1;
    }

    long bytes() {
        return (long) Integer.BYTES * slots.length;
    }

    /**
     * Gives each hash the place of the first entry that agrees with it, which is nearly always its key's, or none. Returns
     * how many were not in front, and so are the {@link #coldPlaces}.
     */
    int guess(int[] hashes, int[] places, int count) {
        int cold = askFront(hashes, places, count);
        readFirstSlots(slots, hashes, coldNumbers, coldPlaces, cold);
        for (int i = 0; i < cold; i++) {
            int held = coldPlaces[i];
            int hash = hashes[coldNumbers[i]];
            int place = (agrees(held, hash) ? held : slots[find(hash, hash)]) & placeMask;
            coldPlaces[i] = place;
            places[coldNumbers[i]] = place;
        }
        return cold;
    }

    int[] coldPlaces() {
        return coldPlaces;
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
        if (front[hash & (front.length - 1)] == NO_ENTRY) {
            front[hash & (front.length - 1)] = slots[slot];
        }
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
        Arrays.fill(front, NO_ENTRY);
    }

    private boolean agrees(int held, int hash) {
        return ((held ^ hash) & ~placeMask) == 0;
    }

    private int askFront(int[] hashes, int[] places, int count) {
        int[] first = front;
        int[] numbers = coldNumbers;
        int mask = placeMask;
        int cold = 0;
        for (int i = 0; i < count; i++) {
            int held = first[hashes[i] & (first.length - 1)];
            int other = (held ^ hashes[i]) & ~mask;
            places[i] = held & mask;
            numbers[cold] = i;
            // Whether a key is frequent is a coin toss, so this does not branch.
            cold += (other | -other) >>> 31;
        }
        return cold;
    }

    /** The fewer instructions this loop has, the more of its cache misses overlap. */
    private static void readFirstSlots(int[] slots, int[] hashes, int[] numbers, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = slots[hashes[numbers[i]] & (slots.length - 1)];
        }
    }
}
