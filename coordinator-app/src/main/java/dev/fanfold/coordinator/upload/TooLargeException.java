package dev.fanfold.coordinator.upload;

import org.springframework.util.unit.DataSize;

/** A request's body is over a limit. */
public final class TooLargeException extends RuntimeException {
    public TooLargeException(String what, DataSize limit, String property) {
        super(what + " is over the limit of " + limit.toBytes() + " bytes. The coordinator's setting is " + property
                + ".");
    }
}
