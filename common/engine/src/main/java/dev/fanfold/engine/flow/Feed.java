package dev.fanfold.engine.flow;

/** Runs a stage's steps up to some point, and sends what comes out to an {@code O}. */
@FunctionalInterface
public interface Feed<O> {
    void run(StageIo io, O out) throws Exception;
}
