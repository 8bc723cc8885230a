package dev.fanfold.scheduler;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.Failure;
import java.util.List;

/** Decides what a failed, lost or returned attempt costs its task. Each cause has a budget of its own. */
final class Retries {
    static final int LOSSES_BEFORE_ALONE = 2;
    static final int MAX_LOSSES_ALONE = 12;

    private final SchedulerSettings settings;
    private final Timers timers;
    private final Journal journal;
    private final LiveAttempts attempts;
    private final Endings endings;

    Retries(SchedulerSettings settings, Timers timers, Journal journal, LiveAttempts attempts, Endings endings) {
        this.settings = settings;
        this.timers = timers;
        this.journal = journal;
        this.attempts = attempts;
        this.endings = endings;
    }

    static boolean runsAlone(Task task) {
        return task.losses >= LOSSES_BEFORE_ALONE || task.stage.crowded;
    }

    void failed(Attempt attempt, TaskResult.Failed result) {
        Task task = attempt.task;
        charge(attempt, result);
        boolean hopeless = switch (result.kind()) {
            case USAGE, BAD_INPUT -> true;
            case USER_CODE, TIMEOUT, ENVIRONMENT ->
                task.live.isEmpty()
                        && task.failures >= attempt.job().spec.policy().attempts();
        };
        if (hopeless) {
            String count =
                    task.failures == 1 ? "" : "\nGave up on " + task.label() + " after " + task.failures + " attempts.";
            String place = attempt.worker == null || attempt.worker.equals(Report.LOCAL_WORKER) || count.isEmpty()
                    ? ""
                    : " The last ran on " + attempt.worker + ".";
            endings.fail(
                    task,
                    new Failure(
                            result.kind(), result.message() + count + place, result.trace(), attempt.id, result.log()));
        } else if (task.live.isEmpty()) {
            timers.after(settings.backoffAfter(task.failures), () -> attempts.requeue(task));
        }
    }

    private void charge(Attempt attempt, TaskResult.Failed result) {
        attempt.log = result.log();
        attempts.end(attempt, AttemptState.FAILED, result.message());
        attempt.task.failures++;
        attempt.job().tally.failed++;
        journal.changed(attempt.job());
    }

    /** Fails the job of a task that has cost a worker its process. */
    void convict(Task task, AttemptId id, TaskResult.Failed harm) {
        Attempt attempt = attempts.get(id);
        if (attempt != null) {
            charge(attempt, harm);
        }
        endings.fail(task, new Failure(harm.kind(), harm.message(), harm.trace(), id, harm.log()));
    }

    /** Has a task run alone that may have cost a worker its process, before more of its stage can cost others. */
    void suspect(Task task, AttemptId id, TaskResult.Failed harm) {
        task.losses = Math.max(task.losses, LOSSES_BEFORE_ALONE);
        journal.changed(task);
        Attempt attempt = attempts.get(id);
        if (attempt != null) {
            // Only other jobs' code in the process, time after time, brings a task to this limit.
            if (attempt.alone && ++task.lossesAlone >= MAX_LOSSES_ALONE) {
                convict(task, id, harm);
                return;
            }
            free(attempt, AttemptState.RETURNED, harm.message());
        }
        for (Attempt other : List.copyOf(task.stage.live)) {
            if (other.heard == Attempt.Heard.NOTHING && !other.alone) {
                free(other, AttemptState.DROPPED, "It was called off, so that " + task.label() + " runs first.");
            }
        }
    }

    void expired(Attempt attempt) {
        switch (attempt.heard) {
            case NOTHING -> free(attempt, AttemptState.DROPPED, "No worker received it.");
            case WAITING -> free(attempt, AttemptState.LOST, "Its worker fell silent before starting it.");
            case REDELIVERED, STARTED -> lost(attempt);
        }
    }

    /** Ends an attempt that says nothing about its task. */
    void free(Attempt attempt, AttemptState outcome, String why) {
        if (attempt.backup && attempt.heard != Attempt.Heard.STARTED && attempt.task.backups > 0) {
            attempt.task.backups--;
            attempt.job().tally.backups--;
        }
        attempts.end(attempt, outcome, why);
        attempts.requeue(attempt.task);
    }

    /** Any task may have killed a shared worker, so a loss counts against the budget only if the task ran alone. */
    private void lost(Attempt attempt) {
        Task task = attempt.task;
        attempts.end(attempt, AttemptState.LOST, "Its worker fell silent.");
        attempt.job().tally.lost++;
        journal.changed(attempt.job());
        if (!attempt.alone) {
            task.losses++;
        } else if (attempt.heard == Attempt.Heard.STARTED) {
            task.lossesAlone++;
        }
        if (task.lossesAlone < MAX_LOSSES_ALONE) {
            attempts.requeue(task);
            return;
        }
        String reading = task.place.isEmpty() ? "" : ", last while reading " + task.place;
        String message = "Workers died or froze " + task.lossesAlone + " times while running nothing but "
                + task.label() + reading
                + ".\nLook for code that exits, crashes the JVM or uses up the machine's memory on that input.";
        endings.fail(task, new Failure(FailureKind.ENVIRONMENT, message, null, attempt.id, null));
    }
}
