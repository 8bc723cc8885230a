package dev.fanfold.scheduler;

import dev.fanfold.scheduler.status.AttemptState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides when silence means loss.
 *
 * <p>Leases are judged only when an echo comes back, and only up to the time it was sent, so a heartbeat that still
 * waits in the broker never counts as missing. A gap between echoes means that the coordinator was down, paused or cut
 * off; nobody expires until a whole lease after it. So that a coordinator which stutters all the time still gets
 * somewhere, grace does not cover an attempt that has been silent for three leases between the gaps.
 *
 * <p>A queued attempt has no lease, since it may wait its turn for hours. It gets one when there is reason to think
 * that its message has left the queue.
 */
final class Leases {
    static final long REDELIVERED_MILLIS = 2000;

    /** Echoes come four times a second, so a gap this long is an outage of the broker or the coordinator. */
    static final long OUTAGE_MILLIS = 2000;

    private static final int LEASES_DESPITE_GRACE = 3;

    private final long leaseMillis;
    private final Timers timers;
    private final NavigableSet<Attempt> byDeadline = new TreeSet<>((one, other) -> one.deadline != other.deadline
            ? Long.compare(one.deadline, other.deadline)
            : Long.compare(one.serial, other.serial));

    /** In the order of publishing. */
    private final Set<Attempt> inQueue = new LinkedHashSet<>();

    /** Attempts that have ended, and whose messages may still be in the queue. */
    private final List<Attempt> obsolete = new ArrayList<>();

    private long lastRestoredSerial;
    private long lastEchoAt;
    private long graceUntil;
    private long listeningMillis;

    Leases(long leaseMillis, Timers timers) {
        this.leaseMillis = leaseMillis;
        this.timers = timers;
        this.lastEchoAt = timers.now();
    }

    void published(Attempt attempt) {
        inQueue.add(attempt);
    }

    /** Takes in an attempt from before a restart, which counts as an outage. */
    void restored(Attempt attempt) {
        lastRestoredSerial = attempt.serial;
        lastEchoAt = timers.now() - OUTAGE_MILLIS - 1;
        if (attempt.state == AttemptState.RUNNING) {
            lease(attempt, leaseMillis);
        } else {
            published(attempt);
        }
    }

    void renew(Attempt attempt) {
        received(attempt, leaseMillis);
    }

    /** Its first receiver may be alive, and then has a few heartbeats' time to say so. */
    void cut(Attempt attempt) {
        received(attempt, Math.min(leaseMillis, REDELIVERED_MILLIS));
    }

    private void received(Attempt attempt, long millis) {
        // The order in which restored attempts were published is unknown.
        if (attempt.serial > lastRestoredSerial) {
            leftQueueThrough(attempt.serial);
        }
        lease(attempt, millis);
    }

    void leftQueueThrough(long serial) {
        obsolete.removeIf(attempt -> attempt.serial <= serial);
        while (!inQueue.isEmpty()) {
            Attempt oldest = inQueue.iterator().next();
            if (oldest.serial > serial) {
                return;
            }
            lease(oldest, leaseMillis);
        }
    }

    boolean anyInQueue() {
        return !inQueue.isEmpty();
    }

    private void lease(Attempt attempt, long millis) {
        inQueue.remove(attempt);
        byDeadline.remove(attempt);
        attempt.deadline = timers.now() + millis;
        attempt.leasedAtListening = listeningMillis;
        byDeadline.add(attempt);
    }

    /** Forgets an attempt that has ended. */
    void release(Attempt attempt) {
        if (inQueue.remove(attempt) && attempt.state.abandoned()) {
            obsolete.add(attempt);
        }
        byDeadline.remove(attempt);
    }

    List<Attempt> obsolete() {
        return obsolete;
    }

    void echoed() {
        long gap = timers.now() - lastEchoAt;
        listeningMillis += Math.min(gap, Math.min(OUTAGE_MILLIS, leaseMillis) / 2);
        if (gap > OUTAGE_MILLIS && (anyInQueue() || !byDeadline.isEmpty())) {
            graceUntil = timers.now() + leaseMillis;
        }
        lastEchoAt = timers.now();
    }

    boolean inGrace(long millis) {
        return millis < graceUntil;
    }

    @Nullable
    Attempt firstExpiredBy(long millis) {
        if (byDeadline.isEmpty() || byDeadline.first().deadline > millis) {
            return null;
        }
        Attempt overdue = byDeadline.first();
        boolean excused =
                inGrace(millis) && listeningMillis - overdue.leasedAtListening < LEASES_DESPITE_GRACE * leaseMillis;
        return excused ? null : overdue;
    }
}
