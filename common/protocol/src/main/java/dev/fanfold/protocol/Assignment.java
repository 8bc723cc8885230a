package dev.fanfold.protocol;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One execution of one task, as the engine sees it.
 *
 * @param stage 0 for the plan task
 * @param slots how many tasks the cluster can run at once; only the plan task looks at it
 * @param plan the plan task's {@link TaskOutput#location}; null for the plan task itself
 * @param upstream for each stage that this one reads, its winners in task order. For the plan task, stage 0 has the job's
 *     earlier plans, if it had any
 * @param prefix the execution's own random path, which it extends into the names of all that it writes
 * @param log the object to write the task's log to, if it has any
 */
public record Assignment(
        String jobId,
        JobSpec spec,
        int stage,
        int task,
        int version,
        int slots,
        @Nullable URI plan,
        Map<Integer, List<Winner>> upstream,
        URI prefix,
        URI log,
        @Nullable Kept kept) {
    /**
     * The execution whose output stands for a task.
     *
     * @param checksum that of its {@link TaskOutput}; null for a plan, and in what release 0.1.0 stored
     * @param bytes the object's size, which spares its readers a request; null where the checksum is
     */
    public record Winner(
            int version,
            URI location,
            @Nullable Long checksum,
            @Nullable Long bytes) {
        public Winner(int version, URI location) {
            this(version, location, null, null);
        }
    }
}
