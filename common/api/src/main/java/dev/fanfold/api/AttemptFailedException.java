package dev.fanfold.api;

/**
 * The attempt failed for a reason that the message gives in full, as when a command exits with an error. The task is
 * tried again, no record is skipped, and no stack trace is shown.
 */
public class AttemptFailedException extends RuntimeException {
    public AttemptFailedException(String message) {
        super(message);
    }
}
