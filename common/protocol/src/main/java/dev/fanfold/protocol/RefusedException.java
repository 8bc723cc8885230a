package dev.fanfold.protocol;

/** A job cannot run as asked: an input is missing, say, or its output is refused. The message is for the user. */
public class RefusedException extends RuntimeException {
    public RefusedException(String message) {
        super(message);
    }
}
