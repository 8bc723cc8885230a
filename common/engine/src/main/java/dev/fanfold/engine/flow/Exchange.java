package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Partitioner;
import dev.fanfold.api.Text;
import dev.fanfold.engine.shuffle.CombinedRun;
import dev.fanfold.engine.shuffle.LimitedRun;
import dev.fanfold.engine.shuffle.Merger;
import dev.fanfold.engine.shuffle.OwningRun;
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
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A shuffle that has its shape: it runs the map side into a file, and merges such files for the reduce side.
 *
 * @param stageName that of the stage that writes it, if the job has chosen one
 * @param runsOnce whether all stages that read this very object read the files of one stage
 */
public record Exchange<K, V>(
        Origin origin,
        Codec<K> keys,
        Codec<V> values,
        MapSide mapSide,
        @Nullable BinaryOperator<V> operator,
        @Nullable Mapper<Cursor<K, V>, PairEmitter<K, V>> sortedCombiner,
        @Nullable ToIntFunction<Text> rangePrefix,
        @Nullable Partitioner<K> partitioner,
        long limit,
        boolean sortsValues,
        @Nullable String stageName,
        boolean runsOnce) {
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

    /** Runs the map side into a sorter, and returns all its pairs as one reducer would get them. */
    public Run sampleAll(StageIo io, long budgetBytes) throws Exception {
        Sorter sorter = new Sorter(io.resources(), budgetBytes, Partitioning.single(), this::shrink);
        try {
            fill(sorter, io, budgetBytes);
            return new OwningRun(unpacking(sorter.open(0)), sorter);
        } catch (Throwable thrown) {
            sorter.close();
            throw thrown;
        }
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
    public void produce(StageIo io, Partitioning partitioning, long budgetBytes, RunFileWriter file) throws Exception {
        int users = 1 + (mapSide.folding() == null ? 0 : 1) + (sortedCombiner == null ? 0 : 1);
        long share = budgetBytes / users;
        try (Sorter sorter = new Sorter(
                io.resources(), share, sortsValues ? ValueOrder.packed(partitioning) : partitioning, this::shrink)) {
            fill(sorter, io, share);
            sorter.writeTo(file);
        }
    }

    private void fill(Sorter sorter, StageIo io, long share) throws Exception {
        if (sortedCombiner != null) {
            produceCombined(io, share, sortedCombiner, packing(sorter));
        } else if (mapSide.run(io, share, packing(sorter)) && !isLimited()) {
            sorter.skipShrinking();
        }
    }

    /** Merges one partition of the map tasks' files. */
    public Run consume(Workspace workspace, List<Supplier<Run>> files) {
        return unpacking(Merger.merge(workspace, files, this::shrink));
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
}
