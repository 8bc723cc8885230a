package dev.fanfold.scheduler;

import java.util.Collection;

/** Decides which stragglers get a second attempt, which races the first. */
final class Backups {
    static final long MIN_RUN_MILLIS = 10_000;
    static final int TIMES_MEDIAN = 3;

    private final boolean byDefault;
    private final Timers timers;
    private final Journal journal;
    private final Workers workers;
    private final LiveAttempts attempts;
    private final Dispatch dispatch;

    Backups(
            boolean byDefault,
            Timers timers,
            Journal journal,
            Workers workers,
            LiveAttempts attempts,
            Dispatch dispatch) {
        this.byDefault = byDefault;
        this.timers = timers;
        this.journal = journal;
        this.workers = workers;
        this.attempts = attempts;
        this.dispatch = dispatch;
    }

    void launch(Collection<Job> jobs) {
        for (Job job : jobs) {
            if (idleSlots() <= 0) {
                return;
            }
            Stage stage = job.current;
            if (stage != null && job.manifest != null && !stage.runTimes.isEmpty() && wanted(job)) {
                launch(stage);
            }
        }
    }

    private void launch(Stage stage) {
        long startedBy = timers.now() - Math.max(MIN_RUN_MILLIS, TIMES_MEDIAN * stage.runTimes.medianMillis());
        for (Attempt straggler : stage.running) {
            if (straggler.startedAt > startedBy || idleSlots() <= 0) {
                return;
            }
            Task task = straggler.task;
            // The straggler's worker may be the cause, so the backup waits for a slot elsewhere if there are others.
            boolean elsewhere = workers.count() > 1;
            if (task.backups == 0
                    && task.live.size() == 1
                    && !straggler.alone
                    && (!elsewhere || idleSlots() > workers.idleSlotsOf(straggler.worker))) {
                task.backups++;
                stage.job.tally.backups++;
                journal.changed(stage.job);
                dispatch.publish(task, true, elsewhere ? straggler.worker : null);
            }
        }
    }

    private boolean wanted(Job job) {
        Boolean asked = job.spec.policy().backups();
        return asked != null ? asked : byDefault && !job.hasSideEffects();
    }

    private int idleSlots() {
        return workers.slots() - attempts.running() - attempts.queued();
    }
}
