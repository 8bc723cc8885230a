package dev.fanfold.jobs.stream;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.jobs.command.Command;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** All that differs between {@code run stream} and {@code hadoop-streaming}. */
interface Dialect {
    /** What happens to the mapper's lines. */
    enum Reduction {
        /** They are the output. */
        NONE,
        /** They are the output, under one copy of the header that each run prints. */
        ONE_HEADER,
        /** They are shuffled, and given to the reducer if there is one. */
        SHUFFLE,
        /** They are shuffled, and given to {@link Aggregate}. */
        AGGREGATE
    }

    Reduction reduction();

    /** Returns the mapper, combiner or reducer, or null if the job has none. */
    @Nullable
    Command command(Option<String> role);

    /** Returns the pieces of the input, for each of which the mapper runs once. */
    Flow<Split> splits();

    /** Returns whether a file with no lines is still given to the mapper. */
    boolean mapsEmptyFiles();

    /** Writes what the mapper reads for the lines of a split. */
    void writeMapInput(Split split, InputStream lines, LineWriter mapper) throws IOException;

    PairFormat mapOutput();

    ShuffleKeys keys();

    /** Returns what goes between key and value for the combiner and the reducer. */
    Text reduceInputSeparator();

    /** Returns the format of what the combiner and the reducer print. */
    PairFormat reduceOutput();

    /** Returns what goes between key and value in the result. */
    Text outputSeparator();
}
