package dev.fanfold.api;

import java.util.function.LongBinaryOperator;

/** Pairs with primitive values, before they are combined. */
public interface LongPairs<K> {
    /** Folds each key's values into one, in input order. The operator must be associative. */
    Pairs<K, Long> combine(LongBinaryOperator combiner);
}
