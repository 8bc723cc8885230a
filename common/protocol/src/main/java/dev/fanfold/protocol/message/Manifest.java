package dev.fanfold.protocol.message;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of a stage share. It is frozen when the stages before it are complete, and never changed.
 *
 * @param plan null for the plan task
 * @param upstream for each stage that this one reads, its winners in task order
 * @param directory where attempts put their output
 * @param logs where attempts put their logs
 */
public record Manifest(
        JobSpec spec,
        @Nullable URI plan,
        Map<Integer, List<Assignment.Winner>> upstream,
        URI directory,
        URI logs,
        @Nullable Kept kept) {}
