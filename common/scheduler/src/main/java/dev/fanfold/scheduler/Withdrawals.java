package dev.fanfold.scheduler;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Decides when the broker's queue stands in a job's way, so that its messages are taken back and dispatched afresh.
 * That is so when a task of higher priority waits behind them, and when they were queued deep as short tasks and have
 * turned out long. Only messages that no worker has received come back, so no task is stopped or run twice.
 */
final class Withdrawals {
    /** A queue of short tasks empties sooner by itself. */
    static final long PATIENCE_MILLIS = 500;

    private final Timers timers;
    private final Workers workers;
    private final FairShare fairShare;
    private final LiveAttempts attempts;
    private final Retries retries;

    /** No attempt up to this serial is in the queue any more, whatever has been heard of it. */
    private long emptiedThrough;

    Withdrawals(Timers timers, Workers workers, FairShare fairShare, LiveAttempts attempts, Retries retries) {
        this.timers = timers;
        this.workers = workers;
        this.fairShare = fairShare;
        this.attempts = attempts;
        this.retries = retries;
    }

    boolean isDue(Collection<Job> jobs) {
        if (jobs.size() < 2) {
            return false;
        }
        int overdue = 0;
        int lowestOverdue = Integer.MAX_VALUE;
        for (Attempt attempt : queue(jobs)) {
            if (priority(attempt.task) > lowestOverdue) {
                return true;
            }
            if (timers.now() - attempt.queuedAt >= PATIENCE_MILLIS) {
                overdue++;
                lowestOverdue = Math.min(lowestOverdue, priority(attempt.task));
            }
        }
        Task next = fairShare.next();
        // While few slots are seen to run, the tasks are still short and it is their reports that lag.
        boolean tooDeep = overdue > 2L * workers.slots() && 2L * attempts.running() > workers.slots();
        return tooDeep || (next != null && priority(next) > lowestOverdue);
    }

    /** Takes in what came back when the queue was emptied of everything up to a serial. */
    void done(List<AttemptId> withdrawn, long publishedThrough) {
        emptiedThrough = publishedThrough;
        for (AttemptId id : withdrawn) {
            Attempt attempt = attempts.get(id);
            if (attempt != null && attempt.heard == Attempt.Heard.NOTHING) {
                attempt.task.stage.runTimes.expectAtLeast(PATIENCE_MILLIS);
                retries.free(attempt, AttemptState.RETURNED, "It gave up its place in the queue.");
            }
        }
    }

    private List<Attempt> queue(Collection<Job> jobs) {
        List<Attempt> queue = new ArrayList<>();
        for (Job job : jobs) {
            for (Stage stage : job.stages) {
                for (Attempt attempt : stage.live) {
                    if (attempt.heard == Attempt.Heard.NOTHING && attempt.serial > emptiedThrough) {
                        queue.add(attempt);
                    }
                }
            }
        }
        queue.sort(Comparator.comparingLong(attempt -> attempt.serial));
        return queue;
    }

    private static int priority(Task task) {
        return task.stage.job.spec.policy().priority();
    }
}
