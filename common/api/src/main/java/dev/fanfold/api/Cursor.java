package dev.fanfold.api;

/** A place in a sorted run of pairs, at first before them all. One thread at a time may use it, and any thread. */
public interface Cursor<K, V> extends Pair<K, V> {
    /** Moves to the next pair, which ends the loan of this one, and returns whether there is one. */
    boolean next();
}
