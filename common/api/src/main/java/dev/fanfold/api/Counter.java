package dev.fanfold.api;

/** A named sum that the job's summary shows. */
@FunctionalInterface
public interface Counter {
    void add(long amount);

    default void increment() {
        add(1);
    }
}
