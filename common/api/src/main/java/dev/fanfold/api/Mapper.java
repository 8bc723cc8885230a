package dev.fanfold.api;

/**
 * One step of a job.
 *
 * @param <T> what it receives
 * @param <O> the kind of emitter that it sends its results to, on the task's thread or one at a time
 */
@FunctionalInterface
public interface Mapper<T, O> {
    void map(T record, O out) throws Exception;

    /** Is called after the task's last record, for a mapper that holds something back. */
    default void finish(O out) throws Exception {}
}
