package dev.fanfold.table.parquet;

import dev.fanfold.api.unstable.bytes.Bytes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Numbers a leaf's distinct values in the order of their first use, and keeps them in the plain encoding. */
final class Dictionary {
    private static final int FIRST_CAPACITY = 16;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    final Buffer plain = new Buffer();

    /** It keeps input from being made to collide, and has no effect on what is written. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final int width;

    /** Each is a value's place plus one, or 0. At most a quarter are in use. */
    private int[] slots = new int[4 * FIRST_CAPACITY];

    /** For each value, the number or the hash of the bytes. */
    private long[] keys = new long[FIRST_CAPACITY];

    private int[] offsets = new int[FIRST_CAPACITY + 1];
    private int size;

    /** Takes a leaf's {@linkplain Node#width width}. */
    Dictionary(int width) {
        this.width = width;
    }

    int size() {
        return size;
    }

    long memory() {
        return plain.length + (long) size * (5 * Integer.BYTES + Long.BYTES);
    }

    void clear() {
        Arrays.fill(slots, 0);
        plain.clear();
        size = 0;
    }

    int placeOf(long number) {
        for (int slot = slotOf(number); ; slot = (slot + 1) & (slots.length - 1)) {
            int place = slots[slot] - 1;
            if (place < 0) {
                plain.put(number, width);
                return added(slot, number);
            }
            if (keys[place] == number) {
                return place;
            }
        }
    }

    int placeOf(byte[] bytes, int from, int length) {
        long key = keyOf(bytes, from, length);
        for (int slot = slotOf(key); ; slot = (slot + 1) & (slots.length - 1)) {
            int place = slots[slot] - 1;
            if (place < 0) {
                plain.put(length, width == 0 ? Integer.BYTES : 0);
                plain.put(bytes, from, length);
                return added(slot, key);
            }
            if (keys[place] == key && (length < Long.BYTES || holds(place, bytes, from, length))) {
                return place;
            }
        }
    }

    /** Appends a value in the plain encoding. */
    void copy(int place, Buffer out) {
        out.put(plain.bytes, offsets[place], offsets[place + 1] - offsets[place]);
    }

    /** Returns a short value itself along with its length, and for any other a negative hash. */
    private long keyOf(byte[] bytes, int from, int length) {
        if (length < Long.BYTES) {
            return Bytes.getLong(bytes, from, length) | (long) length << 56;
        }
        long hash = seed + length;
        int last = from + length - Long.BYTES;
        for (int at = from; at < last; at += Long.BYTES) {
            hash = mix(hash ^ Bytes.getLong(bytes, at));
        }
        return mix(hash ^ Bytes.getLong(bytes, last)) | Long.MIN_VALUE;
    }

    private boolean holds(int place, byte[] bytes, int from, int length) {
        int start = offsets[place] + (width == 0 ? Integer.BYTES : 0);
        return Arrays.equals(plain.bytes, start, offsets[place + 1], bytes, from, from + length);
    }

    private static long mix(long word) {
        return (word * MIXER) ^ Math.multiplyHigh(word, MIXER);
    }

    private int slotOf(long key) {
        return (int) ((mix(key ^ seed) * MIXER) >>> 32) & (slots.length - 1);
    }

    private int added(int slot, long key) {
        keys[size++] = key;
        offsets[size] = plain.length;
        slots[slot] = size;
        if (size == keys.length) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        keys = Arrays.copyOf(keys, 2 * size);
        offsets = Arrays.copyOf(offsets, 2 * size + 1);
        slots = new int[2 * slots.length];
        for (int place = 0; place < size; place++) {
            int slot = slotOf(keys[place]);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = place + 1;
        }
    }
}
