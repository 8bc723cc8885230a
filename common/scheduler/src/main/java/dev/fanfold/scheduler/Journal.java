package dev.fanfold.scheduler;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.scheduler.row.Changes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers the rows that a batch has changed and the effects that it calls for. */
final class Journal {
    private final Set<Job> jobs = new LinkedHashSet<>();
    private final Set<Task> tasks = new LinkedHashSet<>();
    private final Set<Attempt> attempts = new LinkedHashSet<>();
    private final List<Changes.StaleReport> staleReports = new ArrayList<>();
    private final Set<AttemptId> stops = new LinkedHashSet<>();
    private final List<TaskMessage> messages = new ArrayList<>();
    private final List<Effect> effects = new ArrayList<>();
    private boolean due;

    void changed(Job job) {
        jobs.add(job);
        due = true;
    }

    void changed(Task task) {
        if (task.version > task.stage.job.versionFloor || task.stage.index == 0) {
            tasks.add(task);
            due = true;
        }
    }

    void changed(Attempt attempt) {
        started(attempt);
        due = true;
    }

    /** A start rides with the next transaction: were it lost, the next heartbeat would tell of it again. */
    void started(Attempt attempt) {
        attempts.add(attempt);
        tasks.add(attempt.task);
    }

    void started(Job job) {
        jobs.add(job);
    }

    /** Makes the starts that have found no transaction to ride with worth one of their own. */
    void flushStarts() {
        due |= !attempts.isEmpty();
    }

    void staleReport(AttemptId attempt, long now) {
        staleReports.add(new Changes.StaleReport(attempt, Instant.ofEpochMilli(now)));
        due = true;
    }

    void publish(TaskMessage message) {
        messages.add(message);
    }

    void stop(AttemptId attempt) {
        stops.add(attempt);
    }

    void add(Effect effect) {
        effects.add(effect);
    }

    Decision drain() {
        List<Effect> all = new ArrayList<>();
        if (!stops.isEmpty()) {
            all.add(new Effect.Broadcast(new Stop(List.copyOf(stops))));
        }
        if (!messages.isEmpty()) {
            all.add(new Effect.Publish(List.copyOf(messages)));
        }
        all.addAll(effects);
        stops.clear();
        messages.clear();
        effects.clear();
        return new Decision(due ? drainRows() : null, all);
    }

    private Changes drainRows() {
        Changes changes = new Changes(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), List.copyOf(staleReports), List.of());
        for (Job job : jobs) {
            changes.jobs().add(job.row());
        }
        for (Task task : tasks) {
            if (!task.stage.discarded) {
                changes.tasks().add(task.row());
            }
        }
        for (Attempt attempt : attempts) {
            changes.attempts().add(attempt.status());
        }
        jobs.clear();
        tasks.clear();
        attempts.clear();
        staleReports.clear();
        due = false;
        return changes;
    }
}
