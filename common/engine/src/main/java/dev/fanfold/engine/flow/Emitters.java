package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.TallySink;
import dev.fanfold.engine.task.TaskResources;

/** The emitters that a job's mappers get, which encode what they are given. */
final class Emitters {
    private Emitters() {}

    static <K, V> PairEmitter<K, V> ofPairs(Codec<K> keys, Codec<V> values, PairSink sink) {
        TextBuilder keyBytes = new TextBuilder();
        TextBuilder valueBytes = new TextBuilder();
        return (key, value) -> sink.put(keys.encode(key, keyBytes.clear()), values.encode(value, valueBytes.clear()));
    }

    static <K> LongEmitter<K> ofLongs(Codec<K> keys, TallySink sink) {
        if (keys == Codec.TEXT) {
            // A call of its own stays inlined on a worker that has seen many codecs.
            return (key, value) -> sink.add((Text) key, value);
        }
        TextBuilder keyBytes = new TextBuilder();
        return (key, value) -> sink.add(keys.encode(key, keyBytes.clear()), value);
    }

    @SuppressWarnings("unchecked") // The keys' codec is that of texts.
    static <K> PairEmitter<K, long[]> ofTallies(Codec<K> keys, int width, TallySink sink) {
        TallyColumns texts = new TallyColumns() {
            @Override
            public void emit(Text key, long[] tally) {
                if (tally.length != width) {
                    throw new IllegalArgumentException(
                            "A tally has " + tally.length + " longs instead of " + width + ".");
                }
                sink.add(key, tally);
            }

            @Override
            public void foldAll(byte[] bytes, int[] starts, int[] ends, int count, Fold fold) {
                sink.foldAll(bytes, starts, ends, count, fold);
            }
        };
        TextBuilder keyBytes = new TextBuilder();
        return keys == Codec.TEXT
                ? (PairEmitter<K, long[]>) texts
                : (key, tally) -> texts.emit(keys.encode(key, keyBytes.clear()), tally);
    }

    /** Returns the sink for a stage's steps to emit into: staged if need be, and with failures that end the task. */
    static PairSink guarded(StageIo io, PairSink sink) {
        return guarded(io.resources(), io.needsStaging() ? io.stage(sink) : sink);
    }

    static PairSink guarded(TaskResources resources, PairSink sink) {
        return (key, value) -> {
            try {
                resources.pulse();
                sink.put(key, value);
            } catch (RuntimeException e) {
                throw resources.fatal(e);
            }
        };
    }
}
