package dev.fanfold.jobs.command;

import java.util.Optional;

/** Something that a job runs. */
public interface Command {
    /** Returns what messages call it, such as "mapper". */
    String role();

    /** Returns it as the user typed it. */
    String text();

    /** Returns code for the shell that starts commands, which redirects its last command. */
    String launch(StarterShell shell);

    /** Returns the name of its program, if it is no more than that and its arguments. Only then can dash start it. */
    default Optional<String> loneProgram() {
        return Optional.empty();
    }

    boolean isSuccess(int status);

    /** Returns what to add to the command line so that an exit status counts as success. */
    String howToAllow(int status);
}
