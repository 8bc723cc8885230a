package dev.fanfold.storage;

import java.nio.file.AccessDeniedException;

/** The coordinator does not serve a location to its workers, whether or not something is there. */
public final class NotServedException extends AccessDeniedException {
    public NotServedException(String file, String reason) {
        super(file, null, reason);
    }
}
