package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.message.TaskMessage;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much is published. The broker holds one message for each slot and one more for each idle slot, so that
 * priority, sharing and cancelling are settled here and not by the order of a long queue. Short tasks count as a
 * fraction of a message, since a slot would otherwise wait on the coordinator between them.
 */
final class Dispatch {

    /** A queued task of under about 200 ms counts as a fraction of a message, so that slots do not wait for the broker. */
    static final int FULL_WEIGHT = 32;

    private static final int MILLIS_PER_WEIGHT = 6;
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    private final Journal journal;
    private final Workers workers;
    private final FairShare fairShare;
    private final LiveAttempts attempts;

    Dispatch(Journal journal, Workers workers, FairShare fairShare, LiveAttempts attempts) {
        this.journal = journal;
        this.workers = workers;
        this.fairShare = fairShare;
        this.attempts = attempts;
    }

    void fillWindow() {
        long window = (workers.slots() + Math.max(0L, workers.slots() - attempts.running())) * FULL_WEIGHT;
        for (Task task = fairShare.next(); task != null && attempts.queuedWeight() < window; task = fairShare.next()) {
            publish(task, false, null);
        }
    }

    void publish(Task task, boolean backup, @Nullable String avoid) {
        Job job = task.stage.job;
        URI manifest = requireNonNull(job.manifest);
        Attempt attempt = attempts.open(task, backup, Retries.runsAlone(task), weight(task.stage.runTimes));
        attempt.manifest = manifest;
        attempt.planVersion = job.planTask().winner;
        journal.publish(new TaskMessage(attempt.id, manifest, workers.slots(), attempt.alone, avoid, timeout(job)));
    }

    private static int weight(RunTimes runTimes) {
        return runTimes.isEmpty()
                ? FULL_WEIGHT
                : (int) Math.min(FULL_WEIGHT, 1 + runTimes.recentMillis() / MILLIS_PER_WEIGHT);
    }

    private static @Nullable Duration timeout(Job job) {
        Duration asked = job.spec.policy().taskTimeout();
        if (asked != null) {
            return asked.isZero() ? null : asked;
        }
        return job.hasSideEffects() ? null : DEFAULT_TIMEOUT;
    }
}
