package dev.fanfold.engine.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's steps from one origin up to a shuffle or the output.
 *
 * @param number counted from 1, in running order
 * @param reads the numbers of the stages that write its origin's shuffles
 * @param sides the numbers of the stages whose shuffles its steps may read besides
 * @param shuffle what it writes, or null for the last stage
 */
public record Stage(
        int number,
        Origin origin,
        List<Integer> reads,
        List<Integer> sides,
        @Nullable Exchange<?, ?> shuffle) {
    /** Returns the shuffles that it reads. */
    public List<Exchange<?, ?>> upstream() {
        return origin instanceof Origin.FromShuffles from ? from.shuffles() : List.of();
    }

    /** Returns the first stage whose origin this one's shuffle is, or null if it is read besides. */
    public @Nullable Stage readerAmong(List<Stage> stages) {
        for (Stage stage : stages) {
            if (stage.reads().contains(number)) {
                return stage;
            }
        }
        return null;
    }
}
