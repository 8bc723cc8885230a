package dev.fanfold.jobs.command;

/** Something that a job runs. */
public interface Command {
    /** Returns what messages call it, such as "mapper". */
    String role();

    /** Returns it as the user typed it. */
    String text();

    /** Returns ASCII code for the shell that starts commands. Its last command runs in the background, redirected. */
    String launch();

    boolean isSuccess(int status);

    /** Returns what to add to the command line so that an exit status counts as success. */
    String howToAllow(int status);
}
