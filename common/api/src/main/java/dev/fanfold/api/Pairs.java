package dev.fanfold.api;

import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;

/**
 * Pairs at a shuffle. The methods that return {@code Pairs} shape the shuffle; each of the others ends the stage and
 * says how the next one reads it. A task of that stage gets its keys in order, and a key's values in input order.
 */
public interface Pairs<K, V> {
    /** Folds each key's values into one, before and after the shuffle. The operator must be associative. */
    Pairs<K, V> combine(BinaryOperator<V> combiner);

    /**
     * Passes all pairs of each map task, in order, through a step whose own pairs are shuffled in their place. The
     * job's result must not depend on how the input was split.
     */
    Pairs<K, V> combineSorted(Mapper<Cursor<K, V>, PairEmitter<K, V>> combiner);

    /** Gives each reducer a range of keys, so that the parts in name order are sorted as a whole. */
    Pairs<K, V> sorted();

    /**
     * As {@link #sorted()}, but keeps together all keys that share a prefix.
     *
     * @param prefixLength given an encoded key, says how many of its bytes decide its reducer
     */
    Pairs<K, V> sorted(ToIntFunction<Text> prefixLength);

    /** Keeps only the first pairs in key order, and gives them to one reducer. */
    Pairs<K, V> first(long count);

    /** Orders each key's values by their codec instead of by input order. */
    Pairs<K, V> sortValues();

    Pairs<K, V> partitionBy(Partitioner<K> partitioner);

    /** Gives one result for each key. */
    <R> Flow<Pair<K, R>> reduce(Codec<R> results, Reducer<K, V, R> reducer);

    /** Gives each key once, with its values. */
    Flow<Group<K, V>> groups();

    /** Gives each pair, borrowed. */
    Flow<Pair<K, V>> entries();

    /** Gives each reduce task all its pairs as one record, even if there are none. */
    Flow<Cursor<K, V>> partitions();

    /** Gives each combination of a pair from here and one with the same key from {@code right}. */
    <W> Flow<Joined<K, V, W>> join(Pairs<K, W> right);

    /** As {@link #join}, and gives each pair from here that has no partner once, with an empty right side. */
    <W> Flow<Joined<K, V, Optional<W>>> leftJoin(Pairs<K, W> right);

    /** Ends the job: writes each pair as a line of its key, a space and its value; of only the key with {@link Codec#NONE}. */
    void write();
}
