package dev.fanfold.protocol.message;

import org.jspecify.annotations.Nullable;

/**
 * One version of one task. Stage 0 is the plan task.
 *
 * @param version from 1; a task never has the same version twice
 */
public record AttemptId(String jobId, int stage, int task, int version) {
    /** Returns what stands for a whole job in a {@link Stop}. */
    public static AttemptId wholeJob(String jobId) {
        return new AttemptId(jobId, 0, 0, 0);
    }

    // These three are written out because the generated ones cost a short local run tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AttemptId id
                && version == id.version
                && task == id.task
                && stage == id.stage
                && jobId.equals(id.jobId);
    }

    @Override
    public int hashCode() {
        return ((jobId.hashCode() * 31 + stage) * 31 + version) * 1_000_003 + task;
    }

    @Override
    public String toString() {
        return jobId + "/" + stage + "-" + task + "#" + version;
    }
}
