package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Group;
import dev.fanfold.api.Joined;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pair;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Partitioner;
import dev.fanfold.api.Reducer;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.TallyFolding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A shuffle while the job shapes it, and the ways for the next stage to read it. */
final class Shuffle<K, V> implements Pairs<K, V> {
    private final JobDefinition job;
    private final Origin origin;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final MapSide mapSide;
    private @Nullable BinaryOperator<V> operator;
    private @Nullable Mapper<Cursor<K, V>, PairEmitter<K, V>> sortedCombiner;
    private @Nullable ToIntFunction<Text> rangePrefix;
    private @Nullable Partitioner<K> partitioner;
    private long limit = Long.MAX_VALUE;
    private boolean sortsValues;
    private @Nullable String stageName;
    private @Nullable Exchange<K, V> merged;

    Shuffle(JobDefinition job, Origin origin, Codec<K> keys, Codec<V> values, MapSide mapSide) {
        this.job = job;
        this.origin = origin;
        this.keys = keys;
        this.values = values;
        this.mapSide = mapSide;
    }

    @Override
    public Pairs<K, V> combine(BinaryOperator<V> combiner) {
        require(!combines() && !sortsValues, "combine cannot follow combine or sortValues");
        if (values == Codec.LONG) {
            mapSide.foldWith(TallyFolding.ofLongs((left, right) -> combineAsLongs(combiner, left, right)));
        } else {
            operator = combiner;
        }
        return this;
    }

    @Override
    public Pairs<K, V> combineSorted(Mapper<Cursor<K, V>, PairEmitter<K, V>> combiner) {
        require(sortedCombiner == null, "combineSorted cannot follow combineSorted");
        sortedCombiner = combiner;
        return this;
    }

    @Override
    public Pairs<K, V> sorted() {
        return sorted(Text::length);
    }

    @Override
    public Pairs<K, V> sorted(ToIntFunction<Text> prefixLength) {
        require(partitioner == null, "sorted cannot follow partitionBy");
        rangePrefix = prefixLength;
        return this;
    }

    @Override
    public Pairs<K, V> first(long count) {
        require(count >= 0, "first needs a count of 0 or more");
        limit = Math.min(limit, Math.min(count, Long.MAX_VALUE - 1));
        return this;
    }

    @Override
    public Pairs<K, V> sortValues() {
        require(!combines(), "sortValues cannot follow combine");
        sortsValues = true;
        return this;
    }

    @Override
    public Pairs<K, V> partitionBy(Partitioner<K> chosen) {
        require(rangePrefix == null, "partitionBy cannot follow sorted");
        partitioner = chosen;
        return this;
    }

    @Override
    public <R> Flow<Pair<K, R>> reduce(Codec<R> results, Reducer<K, V, R> reducer) {
        return next(PairCursor.formatter(keys, results), (cursor, out) -> {
            for (GroupCursor<K, V> group = new GroupCursor<>(cursor); group.next(); ) {
                K key = group.key();
                out.emit(new PairCursor.Entry<>(key, reducer.reduce(key, group.values())));
            }
        });
    }

    @Override
    public Flow<Group<K, V>> groups() {
        return next((group, out) -> keys.format(group.key(), out), (cursor, out) -> {
            for (GroupCursor<K, V> group = new GroupCursor<>(cursor); group.next(); ) {
                out.emit(group);
            }
        });
    }

    @Override
    public Flow<Pair<K, V>> entries() {
        return next(PairCursor.formatter(keys, values), (cursor, out) -> {
            while (cursor.next()) {
                out.emit(cursor);
            }
        });
    }

    @Override
    public Flow<Cursor<K, V>> partitions() {
        return next(Steps::formatPlainly, (cursor, out) -> out.emit(cursor));
    }

    @Override
    public <W> Flow<Joined<K, V, W>> join(Pairs<K, W> right) {
        return new Join<>(job, exchange(), ((Shuffle<K, W>) right).exchange()).inner();
    }

    @Override
    public <W> Flow<Joined<K, V, Optional<W>>> leftJoin(Pairs<K, W> right) {
        return new Join<>(job, exchange(), ((Shuffle<K, W>) right).exchange()).left();
    }

    @Override
    public void write() {
        boolean keysOnly = values == Codec.NONE;
        job.endWith(new Origin.FromShuffles(List.of(exchange())), (io, output) -> {
            try (Run run = io.readShuffle(0)) {
                while (run.next()) {
                    keys.formatEncoded(run.key(), output.buffer());
                    if (!keysOnly) {
                        values.formatEncoded(run.value(), output.buffer().appendByte(' '));
                    }
                    output.endLine();
                }
            }
        });
    }

    /** Implements {@link Hooks#merge}. */
    static <K, V> Flow<Cursor<K, V>> merge(List<Pairs<K, V>> shuffles) {
        List<Exchange<?, ?>> exchanges = new ArrayList<>();
        shuffles.forEach(pairs -> exchanges.add(((Shuffle<K, V>) pairs).merged()));
        Shuffle<K, V> first = (Shuffle<K, V>) shuffles.get(0);
        return new Steps<>(first.job, new Origin.FromShuffles(exchanges), Steps::formatPlainly, (io, out) -> {
            try (Run run = io.readShuffles()) {
                out.emit(first.merged().cursor(io, run));
            }
        });
    }

    Pairs<K, V> named(String stage) {
        stageName = stage;
        return this;
    }

    /** Returns the shuffle as it is shaped now. */
    Exchange<K, V> exchange() {
        return exchange(false);
    }

    private Exchange<K, V> merged() {
        if (merged == null) {
            merged = exchange(true);
        }
        return merged;
    }

    private Exchange<K, V> exchange(boolean runsOnce) {
        return new Exchange<>(
                origin,
                keys,
                values,
                mapSide,
                operator,
                sortedCombiner,
                rangePrefix,
                partitioner,
                limit,
                sortsValues,
                stageName,
                runsOnce);
    }

    private boolean combines() {
        return operator != null || mapSide.folding() != null;
    }

    private <T> Flow<T> next(BiConsumer<T, TextBuilder> formatter, Mapper<PairCursor<K, V>, Emitter<T>> reader) {
        Exchange<K, V> exchange = exchange();
        return new Steps<>(job, new Origin.FromShuffles(List.of(exchange)), formatter, (io, out) -> {
            try (Run run = io.readShuffle(0)) {
                reader.map(exchange.cursor(io, run), out);
            }
        });
    }

    @SuppressWarnings("unchecked") // The values' codec is that of longs.
    private long combineAsLongs(BinaryOperator<V> combiner, Long left, Long right) {
        return ((BinaryOperator<Long>) combiner).apply(left, right);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new UsageException("In the job's steps, " + otherwise + ".");
        }
    }
}
