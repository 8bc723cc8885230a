package dev.fanfold.jobs.words;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.api.unstable.bytes.WordEdges;

/** The words of a passage, a round at a time, as the keys of tallies. */
final class WordColumn {
    private static final int ROUND_WORDS = 1024;

    private final WordEdges finder = new WordEdges(ROUND_WORDS - WordEdges.MOST_EXTRA_WORDS);
    private final int[] starts = new int[ROUND_WORDS];
    private final int[] ends = new int[ROUND_WORDS];
    private byte[] bytes = {};
    private int count;

    void start(Text passage) {
        bytes = passage.array();
        finder.start(bytes, passage.offset(), passage.offset() + passage.length());
    }

    /** Moves to the next round, and returns whether there is one. */
    boolean next() {
        count = finder.nextRound();
        int[] edges = finder.edges();
        for (int i = 0; i < count; i++) {
            starts[i] = edges[2 * i];
            ends[i] = edges[2 * i + 1];
        }
        return count > 0;
    }

    void fold(PairEmitter<Text, long[]> out, TallyColumns.Fold fold) {
        TallyColumns.of(out).foldAll(bytes, starts, ends, count, fold);
    }

    Text word(int number, Text into) {
        return into.set(bytes, starts[number], ends[number] - starts[number]);
    }
}
