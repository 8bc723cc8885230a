package dev.fanfold.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a job that the scheduler has set aside: for a retry, a lost file, changed input or a wrong guess. It does
 * not know which, so a task that finds a guess wrong leaves the reason beside the plan.
 *
 * @param only the one such plan, if there is just one and it is sound
 * @param wrongGuess what a task has found against the last one
 */
public record EarlierPlans(
        int count, @Nullable StoredPlan only, @Nullable String wrongGuess) {
    public static EarlierPlans of(Assignment planTask, TaskResources resources) {
        List<Assignment.Winner> plans = planTask.upstream().getOrDefault(0, List.of());
        if (plans.isEmpty()) {
            return new EarlierPlans(0, null, null);
        }
        URI last = plans.get(plans.size() - 1).location();
        return new EarlierPlans(
                plans.size(), plans.size() == 1 ? ifSound(resources, last) : null, readNote(resources.storage(), last));
    }

    /** If the note is lost, the guess is made once more, and is then given up because two plans have been set aside. */
    public static void noteWrongGuess(Storage storage, URI plan, String why) throws IOException {
        storage.writeAll(noteOf(plan), why.getBytes(UTF_8), false);
    }

    /** Returns whether the next plan may rest on a guess. */
    public boolean allowGuess() {
        return count == 0 || (only != null && only.guesses() && wrongGuess == null);
    }

    private static @Nullable StoredPlan ifSound(TaskResources resources, URI location) {
        try {
            StoredPlan plan = new StoredPlan(resources, location);
            plan.copyTo((key, value) -> {}, resources::pulse);
            return plan;
        } catch (LostInputException lost) {
            resources.forgetFailure();
            return null;
        }
    }

    private static @Nullable String readNote(Storage storage, URI plan) {
        try {
            return new String(storage.readAll(noteOf(plan)), UTF_8);
        } catch (IOException none) {
            return null;
        }
    }

    private static URI noteOf(URI plan) {
        return URI.create(plan + ".wrong");
    }
}
