package dev.fanfold.engine.kept;

import dev.fanfold.api.Text;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.plan.StoredPlan;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.Digest;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Kept;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Digests what produces one task's result. The job's code and options are not in it, since its directory stands for them. */
record TaskKey(Assignment assignment, StoredPlan plan, Stage stage) {
    /** Returns the name of the task's entry, or null if a winner that it reads has no checksum. */
    @Nullable
    String name(@Nullable Partitioning partitioning) {
        Digest digest = new Digest().add(stage.number()).add(plan.stageCount()).add(plan.guesses() ? 1 : 0);
        if (stage.origin() instanceof Origin.FromFiles) {
            plan.digestTask(stage.number(), assignment.task(), false, digest);
        }
        for (Map.Entry<Integer, List<Assignment.Winner>> upstream : new TreeMap<>(assignment.upstream()).entrySet()) {
            digest.add(upstream.getKey()).add(assignment.task()).add(plan.tasks(stage.number()));
            for (Assignment.Winner winner : upstream.getValue()) {
                Long checksum = winner.checksum();
                if (checksum == null) {
                    return null;
                }
                digest.add(checksum);
            }
        }
        if (partitioning == null) {
            // Only the first part of a stream has the header.
            digest.add(assignment.spec().output() == null && assignment.task() == 0 ? 1 : 0);
        } else {
            digest.add(partitioning.count());
        }
        if (partitioning instanceof Partitioning.Ranges ranges) {
            ranges.boundaries().forEach(digest::add);
        }
        return Kept.TASKS + digest.toHex();
    }

    /** Returns a digest of what the things that a task has asked for are in this plan. */
    Text proof(int kinds, Map<String, Long> filesByInput) {
        boolean ordinals = Dependencies.Kind.ORDINALS.isIn(kinds);
        Digest digest = new Digest()
                .add(Dependencies.Kind.INDEX.isIn(kinds) ? assignment.task() : -1)
                .add(Dependencies.Kind.PART_COUNT.isIn(kinds) ? plan.tasks(plan.stageCount()) : -1);
        if (Dependencies.Kind.STAGE_TASKS.isIn(kinds)) {
            digest.add(plan.tasks(stage.number()));
        }
        if (ordinals && stage.origin() instanceof Origin.FromFiles) {
            plan.digestTask(stage.number(), assignment.task(), true, digest);
        }
        if (Dependencies.Kind.ALL_FILES.isIn(kinds)) {
            plan.digestAllFiles(digest);
        }
        filesByInput.forEach((input, files) -> plan.digestInput(input, files, ordinals, digest.add(input)));
        return Text.of(digest.toHex());
    }
}
