package dev.fanfold.engine.shuffle;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;

/** Takes keys with tallies, and copies both. */
public interface TallySink {
    /** Adds a tally of width 1. */
    void add(Text key, long value);

    void add(Text key, long[] tally);

    /** Adds pairs whose keys lie between the starts and the ends, and whose tallies lie one after another. */
    void addAll(byte[] bytes, int[] starts, int[] ends, long[] tallies, int count);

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

            @Override
            public void addAll(byte[] bytes, int[] starts, int[] ends, long[] tallies, int count) {
                Text key = new Text();
                for (int i = 0; i < count; i++) {
                    out.put(
                            key.set(bytes, starts[i], ends[i] - starts[i]),
                            codec.encode(tallies, i * width, encoded.clear()));
                }
            }
        };
    }
}
