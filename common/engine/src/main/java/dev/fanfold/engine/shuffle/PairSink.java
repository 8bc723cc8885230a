package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;

/** Takes pairs of bytes. */
@FunctionalInterface
public interface PairSink {
    /** Copies both arguments, so the caller may reuse them. */
    void put(Text key, Text value);
}
