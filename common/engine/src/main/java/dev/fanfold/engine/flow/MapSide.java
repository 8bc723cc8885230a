package dev.fanfold.engine.flow;

import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.shuffle.TallyFolding;
import dev.fanfold.engine.shuffle.TallySink;
import dev.fanfold.engine.shuffle.TallyTable;
import org.jspecify.annotations.Nullable;

/** The steps that feed a shuffle, with the table that combines their tallies if they have any. */
final class MapSide {
    private final Feed<PairSink> pairs;
    private final @Nullable Feed<TallySink> tallies;
    private @Nullable TallyFolding folding;

    MapSide(Feed<PairSink> pairs) {
        this.pairs = pairs;
        this.tallies = null;
    }

    MapSide(Feed<TallySink> tallies, TallyFolding folding) {
        this.pairs = (io, sink) -> tallies.run(io, TallySink.encoding(folding.width(), sink));
        this.tallies = tallies;
        this.folding = folding;
    }

    @Nullable
    TallyFolding folding() {
        return folding;
    }

    /** Treats the values, which are encoded as tallies are, as tallies. */
    void foldWith(TallyFolding newFolding) {
        folding = newFolding;
    }

    /** Runs the steps, with a table of at most this size. Returns true only if no key came twice. */
    boolean run(StageIo io, long tableBytes, PairSink out) throws Exception {
        if (folding == null || io.isSampling()) {
            pairs.run(io, Emitters.guarded(io, out));
            return false;
        }
        try (TallyTable table = new TallyTable(io.resources(), tableBytes, folding, out)) {
            if (tallies != null && !io.needsStaging()) {
                tallies.run(io, table);
            } else {
                TallyCodec codec = new TallyCodec(folding.width());
                pairs.run(io, Emitters.guarded(io, (key, value) -> table.add(key, codec.decode(value))));
            }
            return table.drain();
        }
    }
}
