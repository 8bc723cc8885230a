package dev.fanfold.runtime.store;

/** Another coordinator owns the store now, so this one must stop. */
public final class FencedException extends RuntimeException {
    public FencedException(String message) {
        super(message);
    }
}
