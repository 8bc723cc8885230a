package dev.fanfold.api;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Records on their way through a job. Each flow takes one next step. */
public interface Flow<T> {
    /** Turns each record into any number of others, in the same task. */
    <R> Flow<R> map(Codec<R> codec, Mapper<? super T, Emitter<R>> mapper);

    /** The same without a codec, for records on their way to an {@link Output} or to a later step. */
    <R> Flow<R> map(Class<R> type, Mapper<? super T, Emitter<R>> mapper);

    /** Turns each record into one other, in the same task. */
    <R> Flow<R> map(Function<? super T, ? extends R> function);

    /** Turns each record into any number of pairs, which are then shuffled by key. */
    <K, V> Pairs<K, V> map(Codec<K> keys, Codec<V> values, Mapper<? super T, PairEmitter<K, V>> mapper);

    /** Turns each record into pairs whose values are combined as primitive longs. */
    <K> LongPairs<K> mapToLong(Codec<K> keys, Mapper<? super T, LongEmitter<K>> mapper);

    /** Turns each record into pairs whose values are {@code width} longs each, combined in place. */
    <K> Tallies<K> mapToTally(Codec<K> keys, int width, Mapper<? super T, PairEmitter<K, long[]>> mapper);

    Flow<T> filter(Predicate<? super T> keep);

    /** Ends the job: writes each record as a line, as its codec formats it. */
    void write();

    /** Ends the job: writes each record with nothing after it. */
    void writeRaw();

    /** Ends the job: writes the records as a table. */
    void write(Output<? super T> output);

    /** Ends a job that writes only {@linkplain Plan#output named outputs}, with a step that emits to them. */
    void forEach(Consumer<? super T> step);
}
