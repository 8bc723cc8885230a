package dev.fanfold.scheduler;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** I/O that the scheduler wants done. A {@code ticket} goes back with the outcome, so that a late one is known. */
public sealed interface Effect {
    record Publish(List<TaskMessage> tasks) implements Effect {}

    record Broadcast(Stop stop) implements Effect {}

    /**
     * Asks for an echo, once everything before this is published.
     *
     * @param publishedThrough what to pass to {@link Scheduler#queueSeenEmpty}, or 0 if nobody need look at the queue
     * @param withdraw whether to empty the queue instead of looking, for {@link Scheduler#withdrawn}
     */
    record Probe(long sentAtMillis, long publishedThrough, boolean withdraw) implements Effect {}

    /**
     * Asks for a stage's manifest to be stored.
     *
     * @param last whether the stage writes the result
     */
    record Freeze(
            JobRun job,
            long ticket,
            int stage,
            boolean last,
            @Nullable URI plan,
            Map<Integer, List<Assignment.Winner>> upstream)
            implements Effect {}

    /** Asks which of a stage's winners' files are gone, for {@link Scheduler#filesMissing}. */
    record Audit(JobRun job, int stage, Map<Integer, TaskOutput> winners) implements Effect {}

    /** Asks for the last stage's winners to become the job's result. It may be asked again after it was done. */
    record Commit(JobRun job, long ticket, List<TaskOutput> parts, boolean hadoopNames) implements Effect {}
}
