package dev.fanfold.scheduler.status;

import dev.fanfold.protocol.message.AttemptId;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One attempt: a bar on a job's timeline, and a row in the store.
 *
 * @param retry whether an earlier attempt of the task ended before this one was dispatched
 * @param backup whether it was dispatched to overtake a straggler
 * @param alone whether it had its worker to itself
 * @param staleReportAt when a result came from it although it had been abandoned
 * @param message why it did not win; at most {@link #MAX_MESSAGE_CHARS} characters
 */
public record AttemptStatus(
        AttemptId id,
        AttemptState state,
        boolean retry,
        boolean backup,
        boolean alone,
        @Nullable String worker,
        Instant queuedAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Instant staleReportAt,
        long outputRecords,
        long outputBytes,
        @Nullable String message,
        @Nullable URI log) {
    public static final int MAX_MESSAGE_CHARS = 2000;

    /** Returns whether a run without faults would not have this attempt, or not with this end. */
    public boolean irregular() {
        return retry || backup || !(state.live() || state == AttemptState.SUCCEEDED);
    }

    public AttemptStatus withStaleReport(Instant at) {
        return new AttemptStatus(
                id,
                state,
                retry,
                backup,
                alone,
                worker,
                queuedAt,
                startedAt,
                finishedAt,
                at,
                outputRecords,
                outputBytes,
                message,
                log);
    }
}
