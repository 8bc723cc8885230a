package dev.fanfold.api;

/** Gives the result for one key. */
@FunctionalInterface
public interface Reducer<K, V, R> {
    /** The values are streamed, so they can be iterated once. */
    R reduce(K key, Iterable<V> values) throws Exception;
}
