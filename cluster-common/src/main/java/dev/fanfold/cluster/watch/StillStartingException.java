package dev.fanfold.cluster.watch;

import java.io.IOException;

/** A service does not answer, but may just be starting together with this process. That is not worth a warning yet. */
public final class StillStartingException extends IOException {
    private static final long serialVersionUID = 1;

    public StillStartingException(String message, Throwable cause) {
        super(message, cause);
    }
}
