package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.KeyHash;
import java.util.List;
import java.util.function.ToIntFunction;

/** How a shuffle's keys are shared among its reducers. */
public sealed interface Partitioning {
    /** The most partitions that a shuffle can have. */
    int MAX_PARTITIONS = 100_000;

    int count();

    static Partitioning single() {
        return new Ranges(1, List.of());
    }

    /** Returns a key's partition by a hash that is the same in every process, and must stay so in every release. */
    static int byHash(Text key, int count) {
        return KeyHash.scale(KeyHash.of(key, 0x2545F4914F6CDD1DL), count);
    }

    /** Each key's partition is computed. */
    record Computed(int count, ToIntFunction<Text> partitionOf) implements Partitioning {}

    /** Partition {@code i + 1} starts at boundary {@code i}. Those that have no boundary are empty. */
    record Ranges(int count, List<Text> boundaries) implements Partitioning {}
}
