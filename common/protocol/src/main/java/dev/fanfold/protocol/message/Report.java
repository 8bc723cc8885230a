package dev.fanfold.protocol.message;

import dev.fanfold.protocol.TaskResult;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What reaches the coordinator through the broker. Any report may be lost, repeated or late. */
public sealed interface Report {
    /** The only worker of a local run. */
    String LOCAL_WORKER = "local";

    /**
     * The worker has begun to run the attempt. A very short one is only reported as finished.
     *
     * @param atMillis when, by the coordinator's clock; null if the worker has not heard that clock
     */
    record Started(
            AttemptId attempt, String worker, @Nullable Long atMillis) implements Report {
        public Started(AttemptId attempt, String worker) {
            this(attempt, worker, null);
        }
    }

    /**
     * The attempt has ended. {@link TaskResult.Stopped} hands it back, at no cost to the task.
     *
     * @param runMillis how long it ran, by the worker's clock
     * @param blame comes with a failure that the worker does not survive
     * @param atMillis when it ended, by the coordinator's clock; null if the worker has not heard that clock
     */
    record Finished(
            AttemptId attempt,
            String worker,
            TaskResult result,
            long runMillis,
            @Nullable Blame blame,
            @Nullable Long atMillis)
            implements Report {
        public Finished(AttemptId attempt, String worker, TaskResult result, long runMillis, @Nullable Blame blame) {
            this(attempt, worker, result, runMillis, blame, null);
        }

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
     * Workers get a copy, by which they know its clock.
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
     * @param startedAtMillis as in {@link Started}, which may have been lost
     * @param inputs an object whose lines name its first input files, once it has run for a while
     * @param log the latest copy of its log
     */
    record Held(
            AttemptId attempt,
            boolean waiting,
            double progress,
            String place,
            @Nullable Long startedAtMillis,
            @Nullable URI inputs,
            @Nullable URI log) {
        public Held(AttemptId attempt, boolean waiting, double progress, String place) {
            this(attempt, waiting, progress, place, null, null, null);
        }
    }
}
