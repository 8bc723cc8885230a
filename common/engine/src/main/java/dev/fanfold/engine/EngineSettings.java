package dev.fanfold.engine;

import dev.fanfold.api.unstable.Onlooker;
import java.nio.file.Path;

/**
 * What an engine may use of its machine.
 *
 * @param memoryBytesPerTask the budget for one task's buffers and tables
 * @param scratch a local directory for spills, work directories and copies of attachments
 * @param clustered whether it is one worker of a cluster, where a task can be lost without its job
 */
public record EngineSettings(long memoryBytesPerTask, Path scratch, boolean clustered, Onlooker onlooker) {
    public EngineSettings(long memoryBytesPerTask, Path scratch, boolean clustered) {
        this(memoryBytesPerTask, scratch, clustered, Onlooker.NOBODY);
    }
}
