package dev.fanfold.api;

/** Takes a step's records. */
@FunctionalInterface
public interface Emitter<T> {
    /** Is done with the record when it returns, so the caller may reuse it. */
    void emit(T record);
}
