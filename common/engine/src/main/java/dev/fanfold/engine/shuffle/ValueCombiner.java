package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;

/** Folds encoded values. */
public interface ValueCombiner {
    /** Starts with a value, which it copies. */
    void start(Text value);

    /** Folds in a later value, or changes nothing and returns false. */
    boolean tryAdd(Text value);

    /** Returns the result, borrowed until the next call. */
    Text result();
}
