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

    /** Emits pairs whose keys lie between the starts and the ends, and whose tallies lie one after another. */
    void emitAll(byte[] bytes, int[] starts, int[] ends, long[] tallies, int count);
}
