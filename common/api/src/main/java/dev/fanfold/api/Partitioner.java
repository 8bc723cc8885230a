package dev.fanfold.api;

/** Chooses a key's reducer. It must give the same answer in every process, which identity hash codes do not. */
@FunctionalInterface
public interface Partitioner<K> {
    /** Returns a number from 0 to {@code partitions - 1}. */
    int partition(K key, int partitions);
}
