package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.LongPairs;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.shuffle.TallyFolding;
import dev.fanfold.engine.shuffle.TallySink;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A flow: the steps of one stage so far. */
final class Steps<T> implements Flow<T> {
    private static final BiConsumer<Object, TextBuilder> PLAINLY = Steps::formatPlainly;

    private final JobDefinition job;
    private final Origin origin;
    private final BiConsumer<? super T, TextBuilder> formatter;
    private final Feed<Emitter<T>> feed;

    Steps(JobDefinition job, Origin origin, BiConsumer<? super T, TextBuilder> formatter, Feed<Emitter<T>> feed) {
        this.job = job;
        this.origin = origin;
        this.formatter = formatter;
        this.feed = feed;
    }

    /** Formats a record that has no codec. */
    static void formatPlainly(Object record, TextBuilder out) {
        out.append(record instanceof Text text ? text : Text.of(record.toString()));
    }

    @Override
    public <R> Flow<R> map(Codec<R> codec, Mapper<? super T, Emitter<R>> mapper) {
        BiConsumer<? super R, TextBuilder> format = codec == Codec.TEXT ? PLAINLY : codec::format;
        return new Steps<>(job, origin, format, (io, out) -> run(io, mapper, out));
    }

    @Override
    public <R> Flow<R> map(Class<R> type, Mapper<? super T, Emitter<R>> mapper) {
        return new Steps<>(job, origin, PLAINLY, (io, out) -> run(io, mapper, out));
    }

    @Override
    public <R> Flow<R> map(Function<? super T, ? extends R> function) {
        return new Steps<>(job, origin, PLAINLY, (io, out) -> feed.run(io, record -> out.emit(function.apply(record))));
    }

    @Override
    public <K, V> Pairs<K, V> map(Codec<K> keys, Codec<V> values, Mapper<? super T, PairEmitter<K, V>> mapper) {
        Feed<PairSink> pairs = (io, sink) -> run(io, mapper, Emitters.ofPairs(keys, values, sink));
        return new Shuffle<>(job, origin, keys, values, new MapSide(pairs));
    }

    @Override
    public <K> LongPairs<K> mapToLong(Codec<K> keys, Mapper<? super T, LongEmitter<K>> mapper) {
        Feed<TallySink> tallies = (io, sink) -> run(io, mapper, Emitters.ofLongs(keys, sink));
        return operator ->
                new Shuffle<>(job, origin, keys, Codec.LONG, new MapSide(tallies, TallyFolding.ofLongs(operator)));
    }

    @Override
    public <K> Tallies<K> mapToTally(Codec<K> keys, int width, Mapper<? super T, PairEmitter<K, long[]>> mapper) {
        if (width < 1 || width > TallyFolding.MAX_WIDTH) {
            throw new UsageException("A tally has 1 to " + TallyFolding.MAX_WIDTH + " longs, not " + width + ".");
        }
        Feed<TallySink> tallies = (io, sink) -> run(io, mapper, Emitters.ofTallies(keys, width, sink));
        return combiner -> new Shuffle<>(
                job, origin, keys, new TallyCodec(width), new MapSide(tallies, new TallyFolding(width, combiner)));
    }

    @Override
    public Flow<T> filter(Predicate<? super T> keep) {
        return new Steps<>(
                job,
                origin,
                formatter,
                (io, out) -> feed.run(io, record -> {
                    if (keep.test(record)) {
                        out.emit(record);
                    }
                }));
    }

    @Override
    public void write() {
        job.endWithSteps(origin, (io, output) -> write(io, output, output::endLine));
    }

    @Override
    public void writeRaw() {
        job.endWithSteps(origin, (io, output) -> write(io, output, output::endRaw));
    }

    @Override
    public void write(dev.fanfold.api.Output<? super T> output) {
        writeRecords(output);
    }

    @Override
    public void forEach(Consumer<? super T> step) {
        job.endWithSteps(
                origin,
                (io, output) -> job.outputs().run(io, output, null, (same, sink) -> feed.run(io, step::accept)));
    }

    void writeWith(Mapper<? super T, Parts> step) {
        job.endWith(origin, (io, output) -> run(io, step, output.parts()));
    }

    private <R extends Record> void writeRecords(dev.fanfold.api.Output<R> output) {
        Emitter<R> table = job.outputs().addMain(output);
        forEach(record -> table.emit(output.type().cast(record)));
    }

    private void write(StageIo io, Output output, Runnable endRecord) throws Exception {
        PairSink lines = (key, line) -> {
            output.buffer().append(line);
            endRecord.run();
        };
        job.outputs().run(io, output, lines, this::formatLines);
    }

    private void formatLines(StageIo io, PairSink sink) throws Exception {
        // A formatter may throw halfway, and the job may go on after that, so records are formatted aside.
        TextBuilder formatted = new TextBuilder();
        feed.run(io, record -> {
            if (formatter == PLAINLY && record instanceof Text text) {
                sink.put(RecordOutputs.LINE, text);
            } else {
                formatter.accept(record, formatted.clear());
                sink.put(RecordOutputs.LINE, formatted.text());
            }
        });
    }

    private <O> void run(StageIo io, Mapper<? super T, O> mapper, O out) throws Exception {
        feed.run(io, record -> {
            try {
                mapper.map(record, out);
            } catch (Exception e) {
                throw Failures.<RuntimeException>unchecked(e);
            }
        });
        mapper.finish(out);
    }
}
