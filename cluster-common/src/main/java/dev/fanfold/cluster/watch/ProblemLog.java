package dev.fanfold.cluster.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.springframework.core.NestedExceptionUtils;

/** Logs problems that recur many times a second, such as a database that is down, at a rate that can be read. */
public final class ProblemLog {
    private static final Duration QUIET = Duration.ofSeconds(30);
    private static final int MAX_REMEMBERED = 100;

    private final Logger log;
    private final Map<String, Instant> lastLogged = new HashMap<>();

    public ProblemLog(Logger log) {
        this.log = log;
    }

    public synchronized void warn(String what, Throwable cause) {
        if (cause instanceof StillStartingException) {
            return;
        }
        Instant now = Instant.now();
        lastLogged.values().removeIf(at -> at.plus(QUIET).isBefore(now));
        if (lastLogged.size() < MAX_REMEMBERED && lastLogged.putIfAbsent(what, now) == null) {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(cause);
            boolean programmingError =
                    root instanceof Error || root.getClass().getPackageName().equals("java.lang");
            log.atWarn()
                    .setCause(programmingError || log.isDebugEnabled() ? cause : null)
                    .log("{}: {}", what, LogContext.oneLine(root.toString()));
        }
    }
}
