package dev.fanfold.api;

/** Takes a step's pairs with primitive values. */
@FunctionalInterface
public interface LongEmitter<K> {
    /** Copies the key, so the caller may reuse it. */
    void emit(K key, long value);
}
