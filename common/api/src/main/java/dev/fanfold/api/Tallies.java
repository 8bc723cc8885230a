package dev.fanfold.api;

/** Pairs whose values are a fixed number of longs, before they are combined. */
public interface Tallies<K> {
    /**
     * Folds each key's values where the combiner agrees to, in input order. A key may so be left with several values,
     * and the next step must give the same result however they were folded. It receives borrowed arrays.
     */
    Pairs<K, long[]> combine(Combiner combiner);

    /** Folds one tally into another, in place. */
    @FunctionalInterface
    interface Combiner {
        /**
         * Folds the tally that starts at {@code next[nextAt]} into the one that starts at {@code into[intoAt]}, or
         * changes nothing and returns false, as when a sum would overflow.
         */
        boolean tryCombine(long[] into, int intoAt, long[] next, int nextAt);
    }
}
