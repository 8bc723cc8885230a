package dev.fanfold.engine.shuffle;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.TallyColumns;
import java.util.Arrays;

/** Takes keys with tallies, and copies both. */
public interface TallySink {
    /** Adds a tally of width 1. */
    void add(Text key, long value);

    void add(Text key, long[] tally);

    /** As {@link TallyColumns#foldAll}. */
    void foldAll(byte[] bytes, int[] starts, int[] ends, int count, TallyColumns.Fold fold);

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
            public void foldAll(byte[] bytes, int[] starts, int[] ends, int count, TallyColumns.Fold fold) {
                Text key = new Text();
                long[] tally = new long[width];
                int[] place = {0};
                for (int i = 0; i < count; i++) {
                    Arrays.fill(tally, 0);
                    fold.into(tally, place, i, 1);
                    add(key.set(bytes, starts[i], ends[i] - starts[i]), tally);
                }
            }
        };
    }
}
