package dev.fanfold.engine;

import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.engine.output.PartPreviews;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What an engine may use of its machine.
 *
 * @param memoryBytesPerTask the budget for one task's buffers and tables
 * @param scratch a local directory for spills, work directories and copies of attachments
 * @param clustered whether it is one worker of a cluster, where a task can be lost without its job
 * @param previews null unless this process prints the result
 */
public record EngineSettings(
        long memoryBytesPerTask,
        Path scratch,
        boolean clustered,
        Onlooker onlooker,
        @Nullable PartPreviews previews) {
    public EngineSettings(long memoryBytesPerTask, Path scratch, boolean clustered) {
        this(memoryBytesPerTask, scratch, clustered, Onlooker.NOBODY, null);
    }
}
