package dev.fanfold.api.unstable;

/** Hears of a local run's commands as they run, from any thread. On a cluster nobody listens. */
public interface Onlooker {
    Onlooker NOBODY = new Onlooker() {};

    /** Takes a line of a command's standard error. */
    default void commandSaid(String line) {}

    /** Takes what a command has run on, and how that went. */
    default void commandEnded(String subject, int status, long startMillis, long runMillis) {}

    /** Says that the commands run on so many arguments, and not on the input files. */
    default void argumentsCounted(long count) {}

    /** Counts the file or argument with this number as done, whether or not a command had to run for it. */
    default void subjectDone(long number) {}
}
