package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;

/** A stream of pairs, at first before them all. The key and the value are borrowed until the next move. */
public abstract class Run implements AutoCloseable {
    Text key = new Text();
    Text value = new Text();

    /** Moves to the next pair, and returns whether there is one. Once there is none, it stays so. */
    public abstract boolean next();

    public final Text key() {
        return key;
    }

    public final Text value() {
        return value;
    }

    /** Passes on all the remaining pairs. */
    public final void drainTo(PairSink sink) {
        while (next()) {
            sink.put(key, value);
        }
    }

    @Override
    public void close() {}
}
