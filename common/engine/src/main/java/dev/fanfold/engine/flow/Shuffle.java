package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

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
import dev.fanfold.engine.shuffle.CombinedRun;
import dev.fanfold.engine.shuffle.LimitedRun;
import dev.fanfold.engine.shuffle.Merger;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.shuffle.Sorter;
import dev.fanfold.engine.shuffle.TallyFolding;
import dev.fanfold.engine.shuffle.ValueOrder;
import dev.fanfold.engine.shuffle.Workspace;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A shuffle as the job has shaped it, and the ways for the next stage to read it. */
public final class Shuffle<K, V> implements Pairs<K, V> {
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
        return new Join<>(job, this, (Shuffle<K, W>) right).inner();
    }

    @Override
    public <W> Flow<Joined<K, V, Optional<W>>> leftJoin(Pairs<K, W> right) {
        return new Join<>(job, this, (Shuffle<K, W>) right).left();
    }

    @Override
    public void write() {
        boolean keysOnly = values == Codec.NONE;
        job.endWith(new Origin.FromShuffles(List.of(this)), (io, output) -> {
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

    public Origin origin() {
        return origin;
    }

    public boolean combines() {
        return operator != null || mapSide.folding() != null;
    }

    public boolean isLimited() {
        return limit != Long.MAX_VALUE;
    }

    public boolean isRanged() {
        return rangePrefix != null;
    }

    /** Runs the map side, and gives the part of each key that decides its range. */
    public void sample(StageIo io, Consumer<Text> out) throws Exception {
        ToIntFunction<Text> prefixLength = requireNonNull(rangePrefix);
        Text prefix = new Text();
        mapSide.run(io, 0, (key, value) -> out.accept(prefix.set(key, 0, prefixLength.applyAsInt(key))));
    }

    /** Returns how the keys are shared among {@code count} reducers, given the boundaries if they are ranged. */
    public Partitioning partitioning(int count, List<Text> boundaries) {
        Partitioner<K> custom = partitioner;
        if (count == 1 || isRanged()) {
            return new Partitioning.Ranges(count, boundaries);
        }
        if (custom == null) {
            return new Partitioning.Computed(count, key -> Partitioning.byHash(key, count));
        }
        return new Partitioning.Computed(
                count, key -> Objects.checkIndex(custom.partition(keys.decode(key), count), count));
    }

    /** Runs the map side into a shuffle file. */
    public void produce(StageIo io, Partitioning partitioning, RunFileWriter file) throws Exception {
        int users = 1 + (mapSide.folding() == null ? 0 : 1) + (sortedCombiner == null ? 0 : 1);
        long share = io.resources().memory().budgetBytes() / users;
        try (Sorter sorter = new Sorter(
                io.resources(), share, sortsValues ? ValueOrder.packed(partitioning) : partitioning, this::shrink)) {
            if (sortedCombiner != null) {
                produceCombined(io, share, sortedCombiner, packing(sorter));
            } else if (mapSide.run(io, share, packing(sorter)) && !isLimited()) {
                sorter.skipShrinking();
            }
            sorter.writeTo(file);
        }
    }

    /** Merges one partition of the map tasks' files. */
    public Run consume(Workspace workspace, List<Supplier<Run>> files) {
        return unpacking(Merger.merge(workspace, files, this::shrink));
    }

    Codec<K> keys() {
        return keys;
    }

    Codec<V> values() {
        return values;
    }

    PairCursor<K, V> cursor(StageIo io, Run run) {
        return new PairCursor<>(io.resources(), run, keys, values);
    }

    private void produceCombined(StageIo io, long share, Mapper<Cursor<K, V>, PairEmitter<K, V>> step, PairSink out)
            throws Exception {
        try (Sorter local = new Sorter(io.resources(), share, Partitioning.single(), Function.identity())) {
            mapSide.run(io, share, packing(local));
            try (Run run = unpacking(local.open(0))) {
                PairEmitter<K, V> emitter = Emitters.ofPairs(keys, values, Emitters.guarded(io.resources(), out));
                step.map(cursor(io, run), emitter);
                step.finish(emitter);
            }
        }
    }

    private Run shrink(Run sorted) {
        TallyFolding folding = mapSide.folding();
        Run run = sorted;
        if (folding != null) {
            run = new CombinedRun(run, folding.encoded());
        } else if (operator != null) {
            run = new CombinedRun(run, new ObjectCombiner<>(values, operator));
        }
        return isLimited() ? new LimitedRun(run, limit) : run;
    }

    private PairSink packing(PairSink sink) {
        return sortsValues ? ValueOrder.packing(sink) : sink;
    }

    private Run unpacking(Run run) {
        return sortsValues ? ValueOrder.unpacking(run) : run;
    }

    private <T> Flow<T> next(BiConsumer<T, TextBuilder> formatter, Mapper<PairCursor<K, V>, Emitter<T>> reader) {
        return new Steps<>(job, new Origin.FromShuffles(List.of(this)), formatter, (io, out) -> {
            try (Run run = io.readShuffle(0)) {
                reader.map(cursor(io, run), out);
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
