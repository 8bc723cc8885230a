package dev.fanfold.api;

/** A key and a value, valid only during the call that receives them. */
public interface Pair<K, V> {
    K key();

    V value();
}
