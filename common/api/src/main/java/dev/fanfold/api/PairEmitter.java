package dev.fanfold.api;

/** Takes a step's pairs. */
@FunctionalInterface
public interface PairEmitter<K, V> {
    /** Copies both arguments, so the caller may reuse them. */
    void emit(K key, V value);
}
