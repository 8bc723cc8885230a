package dev.fanfold.api;

/** A key and its values, valid only during the call that receives them. */
public interface Group<K, V> {
    K key();

    /** Returns the values, which are streamed: they can be iterated once, and a borrowed one lasts until the iterator is used again. */
    Iterable<V> values();
}
