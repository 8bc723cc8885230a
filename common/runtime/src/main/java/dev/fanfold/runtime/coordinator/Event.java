package dev.fanfold.runtime.coordinator;

import dev.fanfold.scheduler.Scheduler;

/** Something for the thread that owns the state. */
interface Event {
    /** May be called again, on a recovered scheduler, whether or not the first call's outcome was stored. */
    void apply(Scheduler scheduler);

    /** What {@link #apply} changed is durable. */
    default void stored(Scheduler scheduler) {}

    /** The event failed on its own, or the coordinator has stopped. */
    default void setAside(Throwable cause) {}

    /** Returns whether the event reads rows that the events before it may change, and so must begin a batch. */
    default boolean readsRows() {
        return false;
    }
}
