package dev.fanfold.jobs.dedupe;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.api.unstable.bytes.RadixSort;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sorts any number of {@linkplain Blocks tuples} of two or three longs stably by the first, which is not negative. */
final class SortedTuples {
    /** The arrays take this share of a task's memory, and a grouper as much again. */
    private static final int MEMORY_SHARE = 5;

    private final int width;
    private final Hooks hooks;
    private final long most;

    /** Each tuple's first long, and its second or, if it has three, its number. */
    private long[] entries = {};

    private long[] spare = {};
    private long[] rests = {};
    private RadixSort radix = new RadixSort(entries, spare);
    private int count;
    private Hooks.@Nullable Grouper spilled;

    /** Takes tuples in order. The third long of a shorter one means nothing. */
    @FunctionalInterface
    interface Visitor {
        void accept(long first, long second, long third);
    }

    SortedTuples(int width, Hooks hooks) {
        this.width = width;
        this.hooks = hooks;
        most = hooks.memoryBytes() / MEMORY_SHARE / (2 * Long.BYTES) / width;
    }

    void add(Text block) {
        int tuples = Blocks.longsIn(block) / width;
        if (2 * (count + tuples) > entries.length) {
            makeRoom(tuples);
        }
        for (int i = 0, at = 2 * count; i < tuples; i++, at += 2) {
            entries[at] = Blocks.longAt(block, width * i);
            entries[at + 1] = width == 2 ? Blocks.longAt(block, 2 * i + 1) : at;
            if (width > 2) {
                rests[at] = Blocks.longAt(block, 3 * i + 1);
                rests[at + 1] = Blocks.longAt(block, 3 * i + 2);
            }
        }
        count += tuples;
    }

    /** Passes on the tuples, and forgets them. */
    void drain(Visitor visitor) {
        if (spilled == null) {
            drainHeld(visitor);
            return;
        }
        Hooks.Grouper grouper = spill();
        grouper.drain((first, rest) -> visitor.accept(
                Long.reverseBytes(Blocks.longAt(first, 0)), Blocks.longAt(rest, 0), Blocks.longAt(rest, width - 2)));
        grouper.close();
        spilled = null;
    }

    private void drainHeld(Visitor visitor) {
        radix.sort(0, count);
        for (int at = 0; at < 2 * count; at += 2) {
            long payload = entries[at + 1];
            if (width == 2) {
                visitor.accept(entries[at], payload, 0);
            } else {
                visitor.accept(entries[at], rests[(int) payload], rests[(int) payload + 1]);
            }
        }
        count = 0;
    }

    private void makeRoom(int more) {
        if (count + more > most) {
            spill();
        }
        if (2 * (count + more) > entries.length) {
            int longs = 2 * (int) Math.max(count + more, Math.min(most, 2L * count));
            entries = Arrays.copyOf(entries, longs);
            rests = Arrays.copyOf(rests, width == 2 ? 0 : longs);
            spare = new long[longs];
            radix = new RadixSort(entries, spare);
        }
    }

    private Hooks.Grouper spill() {
        Hooks.Grouper grouper = spilled != null ? spilled : hooks.newGrouper(hooks.memoryBytes() / MEMORY_SHARE);
        spilled = grouper;
        byte[] bytes = new byte[3 * Long.BYTES];
        Text key = new Text().set(bytes, 0, Long.BYTES);
        Text rest = new Text().set(bytes, Long.BYTES, (width - 1) * Long.BYTES);
        drainHeld((first, second, third) -> {
            Bytes.setLong(bytes, 0, Long.reverseBytes(first));
            Bytes.setLong(bytes, Long.BYTES, second);
            Bytes.setLong(bytes, 2 * Long.BYTES, third);
            grouper.put(key, rest);
        });
        return grouper;
    }
}
