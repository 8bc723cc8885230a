package dev.fanfold.api.unstable;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;

/** The emitter of {@link Flow#mapToTally} with {@link Codec#TEXT} for its keys, which also takes many pairs at once. */
public interface TallyColumns extends PairEmitter<Text, long[]> {
    static TallyColumns of(PairEmitter<Text, long[]> emitter) {
        return (TallyColumns) emitter;
    }

    /**
     * Finds the tallies of the keys that lie between the starts and the ends, and has them changed in place. A key that has
     * none gets one of zeros, so that must be a tally which changes no other.
     */
    void foldAll(byte[] bytes, int[] starts, int[] ends, int count, Fold fold);

    /** Adds to some keys' tallies. It must emit nothing. */
    @FunctionalInterface
    interface Fold {
        /** For each {@code i} below the count, key {@code from + i} has its tally at {@code tallies[places[i]]}. Places may repeat. */
        void into(long[] tallies, int[] places, int from, int count);
    }
}
