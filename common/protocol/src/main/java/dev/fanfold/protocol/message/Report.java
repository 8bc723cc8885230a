package dev.fanfold.protocol.message;

import dev.fanfold.protocol.TaskResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What reaches the coordinator through the broker. Any report may be lost, repeated or late. */
public sealed interface Report {
    /** The only worker of a local run. */
    String LOCAL_WORKER = "local";

    /** The worker has begun to run the attempt. A very short one is only reported as finished. */
    record Started(AttemptId attempt, String worker) implements Report {}

    /**
     * The attempt has ended. {@link TaskResult.Stopped} hands it back, at no cost to the task.
     *
     * @param runMillis how long it ran, by the worker's clock
     * @param blame comes with a failure that the worker does not survive
     */
    record Finished(
            AttemptId attempt,
            String worker,
            TaskResult result,
            long runMillis,
            @Nullable Blame blame) implements Report {
        public Finished(AttemptId attempt, String worker, TaskResult result, long runMillis) {
            this(attempt, worker, result, runMillis, null);
        }
    }

    /** The broker delivered the attempt a second time, and this worker did not run it. */
    record Redelivered(AttemptId attempt, String worker) implements Report {}

    /** The worker could not read the attempt's manifest, and did not run it. */
    record ManifestLost(AttemptId attempt, String worker, String message) implements Report {}

    /**
     * The worker is alive and holds these attempts.
     *
     * @param slots how many tasks it can run at once
     * @param problem why it takes no new tasks, if it takes none
     * @param jobs those that have run on it, until it hears that they have ended
     */
    record Heartbeat(
            String worker,
            int slots,
            @Nullable String problem,
            List<Held> held,
            @Nullable List<String> jobs) implements Report {
        public Heartbeat(String worker, int slots, @Nullable String problem, List<Held> held) {
            this(worker, slots, problem, held, null);
        }
    }

    /** The worker has drained and is gone. */
    record Left(String worker) implements Report {}

    /**
     * The coordinator's note to itself. Its return shows that the reports sent before it have been heard.
     *
     * @param sender tells this coordinator's echoes from those of an earlier one
     */
    record Echo(long sender, long sentAtMillis) implements Report {}

    /**
     * One attempt in a {@link Heartbeat}.
     *
     * @param waiting whether it has yet to start, because it or another must run alone
     * @param progress from 0 to 1
     * @param place the input that it is reading, or empty
     */
    record Held(AttemptId attempt, boolean waiting, double progress, String place) {}
}
