package dev.fanfold.scheduler;

import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An attempt, from its dispatch until its end is stored. */
final class Attempt {
    final Task task;
    final AttemptId id;

    /** Grows in the order of publishing. */
    final long serial;

    final boolean retry;
    final boolean backup;
    final boolean alone;
    final long queuedAt;

    AttemptState state = AttemptState.QUEUED;
    Heard heard = Heard.NOTHING;

    @Nullable
    String worker;

    long startedAt;

    /** When its worker says that it ended, or else when the scheduler ended it. */
    @Nullable
    Instant finishedAt;

    long deadline;

    /** When its lease began, by the clock in {@link Leases} that stands still during outages. */
    long leasedAtListening;

    double progress;

    /** What a heartbeat last said of it since it started. */
    Report.@Nullable Held latest;

    /** Its share of the dispatch window while it is queued. */
    int weight;

    /** What it was sent with; both are unknown after a restart. */
    @Nullable
    URI manifest;

    int planVersion;

    @Nullable
    TaskOutput output;

    @Nullable
    String message;

    @Nullable
    URI log;

    /** The most telling news of an attempt so far, least first. */
    enum Heard {
        NOTHING,
        /** Some worker received it and then lost its channel, or died. */
        REDELIVERED,
        WAITING,
        STARTED
    }

    Attempt(Task task, int version, long serial, boolean retry, boolean backup, boolean alone, long queuedAt) {
        this.task = task;
        this.id = new AttemptId(task.stage.job.id, task.stage.index, task.index, version);
        this.serial = serial;
        this.retry = retry;
        this.backup = backup;
        this.alone = alone;
        this.queuedAt = queuedAt;
    }

    Job job() {
        return task.stage.job;
    }

    AttemptStatus status() {
        return new AttemptStatus(
                id,
                state,
                retry,
                backup,
                alone,
                worker,
                Instant.ofEpochMilli(queuedAt),
                heard == Heard.STARTED ? Instant.ofEpochMilli(startedAt) : null,
                state.live() ? null : finishedAt,
                null,
                output == null ? 0 : output.records(),
                output == null ? 0 : output.totalBytes(),
                message == null ? null : shortened(message),
                log);
    }

    private static String shortened(String text) {
        int limit = AttemptStatus.MAX_MESSAGE_CHARS;
        if (text.length() <= limit) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit);
    }
}
