package dev.fanfold.engine.flow;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Pair;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.task.TaskResources;
import java.util.function.BiConsumer;

/** A run as a job's code sees it. */
final class PairCursor<K, V> implements Cursor<K, V> {
    private final TaskResources resources;
    private final Run run;
    private final Codec<K> keys;
    private final Codec<V> values;

    /** A pair of a job's own values. */
    record Entry<K, V>(K key, V value) implements Pair<K, V> {}

    PairCursor(TaskResources resources, Run run, Codec<K> keys, Codec<V> values) {
        this.resources = resources;
        this.run = run;
        this.keys = keys;
        this.values = values;
    }

    static <K, V> BiConsumer<Pair<K, V>, TextBuilder> formatter(Codec<K> keys, Codec<V> values) {
        return (pair, out) -> {
            keys.format(pair.key(), out);
            if (values != Codec.NONE) {
                values.format(pair.value(), out.append(' '));
            }
        };
    }

    @Override
    public boolean next() {
        try {
            resources.pulse();
            return run.next();
        } catch (RuntimeException e) {
            throw resources.fatal(e);
        }
    }

    @Override
    public K key() {
        return keys.decode(run.key());
    }

    @Override
    public V value() {
        return values.decode(run.value());
    }

    Run run() {
        return run;
    }

    Codec<K> keys() {
        return keys;
    }
}
