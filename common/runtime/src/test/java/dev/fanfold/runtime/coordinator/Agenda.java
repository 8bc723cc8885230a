package dev.fanfold.runtime.coordinator;

import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Virtual time, and the one source of chance. Everything in a simulation happens as an entry here. */
final class Agenda {
    private final PriorityQueue<Item> items = new PriorityQueue<>();
    private final SplittableRandom random;
    private long now = 1_000_000;
    private long serial;

    /** From 0, for a healed world, to 1. It scales every fault's chance. */
    double turmoil;

    private record Item(long at, long serial, Runnable action) implements Comparable<Item> {
        @Override
        public int compareTo(Item other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(serial, other.serial);
        }
    }

    Agenda(long seed) {
        random = new SplittableRandom(seed);
    }

    long now() {
        return now;
    }

    /** Returns how many entries there have been, which tells two runs apart. */
    long steps() {
        return serial;
    }

    void after(long millis, Runnable action) {
        items.add(new Item(now + millis, serial++, action));
    }

    /** Repeats an action for as long as it returns true. */
    void every(long millis, BooleanSupplier action) {
        after(millis, () -> {
            if (action.getAsBoolean()) {
                every(millis, action);
            }
        });
    }

    void step() {
        Item item = items.remove();
        now = item.at;
        item.action.run();
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    boolean fault(double probability) {
        return turmoil > 0 && chance(probability * turmoil);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
