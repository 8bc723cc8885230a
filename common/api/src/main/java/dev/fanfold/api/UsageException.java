package dev.fanfold.api;

/** The job cannot run as it was asked to. It is refused with this message, no stack trace and exit status 2. */
public class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }
}
