package dev.fanfold.engine.shuffle;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/** Takes keys with tallies, and copies both. */
public interface TallySink {
    /** Adds a tally of width 1. */
    void add(Text key, long value);

    void add(Text key, long[] tally);

    /** Returns a sink that passes each tally on encoded, uncombined. */
    static TallySink encoding(int width, PairSink out) {
        return new TallySink() {
            private final TallyCodec codec = new TallyCodec(width);
            private final TextBuilder encoded = new TextBuilder();

            @Override
            public void add(Text key, long value) {
                out.put(key, OrderedLongs.append(value, encoded.clear()).text());
            }

            @Override
            public void add(Text key, long[] tally) {
                out.put(key, codec.encode(tally, encoded.clear()));
            }
        };
    }
}
