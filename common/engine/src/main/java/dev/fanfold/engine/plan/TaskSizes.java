package dev.fanfold.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.engine.flow.Exchange;
import dev.fanfold.engine.flow.JobSettings;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.protocol.JobSpec;

/** Chooses how large map tasks are and how many reducers there are, where the user has not. */
record TaskSizes(JobSpec spec, JobSettings settings, int slots, boolean clustered, long inputBytes) {

    /** Less work is not worth the cost of a task. */
    private static final long MIN_SPLIT_BYTES = 1 << 20;

    /** About what one task sorts without spilling, under the default budget. */
    private static final long MAX_SPLIT_BYTES = 128 << 20;

    /** Tasks of this size sort faster and in half the memory, as long as the reducers merge few enough of them. */
    private static final long QUICK_SORT_BYTES = 64 << 20;

    private static final int MAX_QUICK_SORTS = 64;

    /** Each combining task writes every key it has seen, so fewer and larger ones do less work in all. */
    private static final long MAX_COMBINING_SPLIT_BYTES = 512 << 20;

    /** Tasks per slot, so that one that runs long does not leave the other slots idle for long. */
    private static final int WAVES = 4;

    /** On a cluster, where losing a task and waiting for its repeat should cost a few percent of the job. */
    private static final int CLUSTER_WAVES = 12;

    /** A combining stage of no more waves than this is over too soon for more and smaller tasks to pay. */
    private static final int BRIEF_WAVES = 2;

    /** A unit may take hours, and after a resume few of them may be left, all near each other. */
    private static final int UNIT_WAVES = 16;

    private static final long MIN_REDUCER_BYTES = 8 << 20;

    /** Bounds the work that a failed reducer repeats. */
    private static final long MAX_REDUCER_BYTES = 1L << 30;

    /** Small enough to occupy many slots, since their number must not decide this. */
    private static final long MIDDLE_REDUCER_BYTES = 64 << 20;

    private static final int MAX_DEFAULT_REDUCERS = 2048;

    /** Returns what each file adds to a task's size. A command may take any time over a file that it reads itself. */
    long fileWeight(Stage stage) {
        if (hasUnitsInFiles(stage)) {
            return 1;
        }
        if (!settings.hasSideEffects()) {
            return StoredPlan.FILE_WEIGHT;
        }
        boolean unread = stage.origin() instanceof Origin.FromFiles from && from.reading() instanceof Reading.Unread;
        return unread ? 4 * MIN_SPLIT_BYTES : MIN_SPLIT_BYTES;
    }

    /** Returns the size up to which a file is never cut. Hadoop's scripts count on getting a small file whole. */
    long wholeFileBytes() {
        if (spec.parallelism().noSplit()) {
            return Long.MAX_VALUE;
        }
        return settings.usesHadoopFileNames() && spec.parallelism().splitBytes() == null ? MAX_SPLIT_BYTES : 0;
    }

    long splitBytes(Stage stage, Listing listing) {
        Long chosen = spec.parallelism().splitBytes();
        if (chosen != null) {
            return chosen;
        }
        Exchange<?, ?> shuffle = stage.shuffle();
        Integer reducers = spec.parallelism().reducers();
        // The tasks of a map-only job are its parts, which must not depend on the slots once --reducers is given.
        boolean fixedParts = shuffle == null && reducers != null;
        long width = fixedParts ? requireNonNull(reducers) : slots;
        boolean combining = shuffle != null && shuffle.combines();
        long weight = listing.bytes() + listing.files() * fileWeight(stage);
        if (hasUnitsInFiles(stage)) {
            return Math.max(1, ceilDiv(weight, width * (fixedParts ? WAVES : UNIT_WAVES)));
        }
        long fewest = weight / (combining ? MAX_COMBINING_SPLIT_BYTES : MAX_SPLIT_BYTES);
        if (shuffle != null && !combining && !shuffle.isLimited() && !settings.hasSideEffects()) {
            fewest = Math.max(fewest, Math.min(weight / QUICK_SORT_BYTES, MAX_QUICK_SORTS));
        }
        long waves = Math.max(
                combining ? 1 : settings.hasUnits() && !fixedParts ? UNIT_WAVES : WAVES, ceilDiv(fewest, width));
        boolean finer = clustered && !fixedParts && waves > BRIEF_WAVES;
        long tasks = (finer ? Math.max(waves, CLUSTER_WAVES) : waves) * width;
        return Math.max(1, ceilDiv(weight, Math.max(1, Math.min(tasks, weight / MIN_SPLIT_BYTES))));
    }

    /** Returns how many reducers a stage must have, or 0 if any number will do. */
    int fixedReducers(Stage stage) {
        Exchange<?, ?> leader = stage.upstream().get(0);
        boolean last = stage.shuffle() == null;
        boolean limited = leader.isLimited()
                || stage.upstream().get(stage.upstream().size() - 1).isLimited();
        // Without -o, only ranges can be strung together into one ordered stream. Finding them runs the job's steps.
        if (limited || (leader.isRanged() ? settings.hasSideEffects() : last && spec.output() == null)) {
            return 1;
        }
        Integer chosen = spec.parallelism().reducers();
        return chosen != null ? chosen : settings.reducerCount();
    }

    int reducers(Stage stage) {
        int fixed = fixedReducers(stage);
        if (fixed > 0) {
            return fixed;
        }
        boolean last = stage.shuffle() == null;
        // A middle stage's partitions set the order of the next one's values, so the slots must not decide them.
        long count = last
                ? Math.min(
                        inputBytes / MIN_REDUCER_BYTES, ceilDiv(ceilDiv(inputBytes, MAX_REDUCER_BYTES), slots) * slots)
                : inputBytes / MIDDLE_REDUCER_BYTES;
        return (int) Math.max(1, Math.min(count, MAX_DEFAULT_REDUCERS));
    }

    /** Returns whether a few bytes of a file may be any amount of work. */
    private boolean hasUnitsInFiles(Stage stage) {
        return settings.hasUnits()
                && stage.origin() instanceof Origin.FromFiles from
                && from.reading() instanceof Reading.Parsed;
    }

    private static long ceilDiv(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
