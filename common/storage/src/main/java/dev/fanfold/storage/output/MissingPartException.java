package dev.fanfold.storage.output;

import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.net.URI;

/** A winner's part is gone or has the wrong size. The commit can be tried again once that task has run again. */
public final class MissingPartException extends IOException {
    private final int task;

    MissingPartException(int task, URI location) {
        super("The part " + Locations.display(location) + " is missing or has changed.");
        this.task = task;
    }

    /** Returns the task's place in the last stage. */
    public int task() {
        return task;
    }
}
