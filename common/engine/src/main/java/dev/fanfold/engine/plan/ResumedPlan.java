package dev.fanfold.engine.plan;

import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.shuffle.Workspace;
import dev.fanfold.protocol.Kept;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plan of the run that a job resumes. Following it only makes tasks match kept ones, so a damaged one is ignored. */
public final class ResumedPlan {
    /** Input that has grown to need this many times the reducers is better shuffled anew. */
    private static final int MAX_GROWTH = 2;

    private final @Nullable StoredPlan plan;

    /** Takes the newest plan of as many stages that rests on the same guess. */
    public ResumedPlan(Workspace workspace, @Nullable Kept kept, boolean guesses, int stages) {
        StoredPlan found = null;
        for (URI run : kept == null ? List.<URI>of() : kept.earlier()) {
            StoredPlan candidate = found != null
                    ? null
                    : unlessDamaged(() -> new StoredPlan(workspace, Locations.child(run, Kept.plan(guesses))));
            found = candidate != null && candidate.stageCount() == stages ? candidate : found;
        }
        plan = found;
    }

    public boolean hasSameInputAs(StoredPlan other) {
        return plan != null && plan.hasSameInputAs(other);
    }

    /** Returns false if there is no earlier plan to tell by. */
    boolean isForOtherInputThan(long inputState) {
        return plan != null && !plan.isFor(inputState);
    }

    @Nullable
    EarlierCuts cuts(int stage, Listing listing, boolean anyOrder) {
        StoredPlan earlier = plan;
        return earlier == null ? null : unlessDamaged(() -> new EarlierCuts(earlier, stage, listing, anyOrder));
    }

    /**
     * Returns the last stage's earlier layout, which decides only how the result is shared among parts.
     *
     * @param tasks how many a fresh plan would have
     * @param adjustable whether that number follows only from the input's size and the slots
     */
    @Nullable
    StageLayout lastStage(int tasks, boolean adjustable, long inputState) {
        StoredPlan earlier = plan;
        if (earlier == null) {
            return null;
        }
        int before = earlier.tasks(earlier.stageCount());
        boolean suits = before == tasks || (adjustable && (earlier.isFor(inputState) || tasks <= MAX_GROWTH * before));
        return suits ? unlessDamaged(() -> earlier.stage(earlier.stageCount())) : null;
    }

    private static <T> @Nullable T unlessDamaged(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (LostInputException | TaskFailure unreadable) {
            return null;
        }
    }
}
