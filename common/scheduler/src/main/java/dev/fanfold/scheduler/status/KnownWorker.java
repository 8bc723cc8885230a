package dev.fanfold.scheduler.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A worker that has not said goodbye.
 *
 * @param status as its last heartbeat had it
 * @param lostAt when it was given up; set exactly if it is lost
 */
public record KnownWorker(
        WorkerStatus status, Presence presence, @Nullable Instant lostAt) {
    /** Whether the worker's status can be believed. */
    public enum Presence {
        HEARD,
        /** It has missed several heartbeats, and has not been given up yet. */
        SILENT,
        LOST
    }
}
