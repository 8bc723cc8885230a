package dev.fanfold.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a job is defined on. As an {@link Input}, it is the paths that the command line gives without a name. */
public interface Plan extends Input {
    /** Returns the paths given as {@code --input NAME=PATH}. */
    Input input(String name);

    /**
     * Adds a table in a folder of the job's output, and returns where the steps of the last stage emit its records. It is
     * committed with the rest of the output.
     */
    <R extends Record> Emitter<R> output(String name, Output<R> output);

    /** Returns every value given for a parameter, in order. */
    List<String> params(String name);

    /** Returns the last value given for a parameter, and refuses the job if there is none. */
    default String param(String name) {
        List<String> values = params(name);
        if (values.isEmpty()) {
            throw new UsageException("The job needs the parameter '" + name + "'. Add --param " + name + "=VALUE.");
        }
        return values.get(values.size() - 1);
    }

    default String param(String name, String fallback) {
        return params(name).isEmpty() ? fallback : param(name);
    }

    /** Returns whether a parameter is given as {@code true}. */
    default boolean flag(String name) {
        return Boolean.parseBoolean(param(name, "false"));
    }

    /**
     * Returns a counter, summed over the job. Each task counts once, however often it ran. The summary shows two kinds
     * even under {@code -q}: one whose name starts with {@code "Note: "} unless it is zero, and one whose name starts
     * with {@code "Hint: "} only if it is zero.
     */
    Counter counter(String name);

    /** Returns local copies of the files given with {@code --file}, by name. Treat them as read-only. */
    Map<String, Path> sideFiles();

    /** Returns the task that is running. Use it inside steps, not to choose them. */
    Task task();

    /** Runs an action in each task, before its first record. */
    void onSetUp(Action action);

    /** Runs an action in each task after its last record, and also when it fails. Later ones run first. */
    void onCleanUp(Action action);

    Settings settings();

    /** Code that runs around a task. */
    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }
}
