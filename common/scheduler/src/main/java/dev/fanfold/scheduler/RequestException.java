package dev.fanfold.scheduler;

/** The coordinator did not do what a client asked. The message is for the user. */
public final class RequestException extends RuntimeException {
    /** Why not. */
    public enum Reason {
        /** There is no such job, or its result or log is no longer kept. */
        NOT_FOUND,
        /** The job's state, its name or its output directory does not allow it. */
        CONFLICT,
        /** Too many jobs are waiting. */
        BUSY,
        /** The coordinator cannot reach its store, or is stopping. The request may or may not have taken effect. */
        UNAVAILABLE
    }

    private final Reason reason;

    public RequestException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
