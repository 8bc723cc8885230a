package dev.fanfold.runtime.worker;

import dev.fanfold.protocol.message.AttemptId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The attempts that a worker holds, from their delivery until their report is confirmed, and those it was told to skip. */
final class Holdings {
    private static final int STOPS_REMEMBERED = 10_000;

    private final Map<AttemptId, Execution> held = new LinkedHashMap<>();
    private final Set<AttemptId> stopped = new LinkedHashSet<>();
    private long idleSinceNanos = System.nanoTime();
    private boolean draining;

    /** What to do with a delivery. */
    enum Verdict {
        RUN,
        HAND_BACK,
        IGNORE
    }

    synchronized Verdict take(Execution execution) {
        AttemptId attempt = execution.message.attempt();
        if (stopped.contains(attempt) || held.containsKey(attempt)) {
            return Verdict.IGNORE;
        }
        if (draining) {
            return Verdict.HAND_BACK;
        }
        held.put(attempt, execution);
        return Verdict.RUN;
    }

    synchronized void release(Execution execution) {
        held.remove(execution.message.attempt());
        idleSinceNanos = System.nanoTime();
        notifyAll();
    }

    synchronized void releaseAll() {
        held.clear();
        notifyAll();
    }

    /** Notes that an attempt is no longer live, and returns it if it is held. */
    synchronized @Nullable Execution revoke(AttemptId attempt) {
        stopped.add(attempt);
        if (stopped.size() > STOPS_REMEMBERED) {
            stopped.remove(stopped.iterator().next());
        }
        return held.get(attempt);
    }

    synchronized List<Execution> all() {
        return new ArrayList<>(held.values());
    }

    synchronized void beginDrain() {
        draining = true;
    }

    synchronized boolean isDraining() {
        return draining;
    }

    synchronized Duration idleFor() {
        return held.isEmpty() ? Duration.ofNanos(System.nanoTime() - idleSinceNanos) : Duration.ZERO;
    }

    synchronized void awaitEmpty(Duration longest) throws InterruptedException {
        long deadline = System.nanoTime() + longest.toNanos();
        for (long left = longest.toNanos(); !held.isEmpty() && left > 0; left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
