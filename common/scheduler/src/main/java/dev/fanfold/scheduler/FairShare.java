package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose task goes next: the highest priority, then the job with the fewest live attempts, then the one that has
 * waited longest for a turn.
 */
final class FairShare {
    private final NavigableSet<Place> line = new TreeSet<>();
    private final Map<Job, Place> places = new HashMap<>();

    private record Place(Job job, int priority, int liveAttempts, long lastTurn) implements Comparable<Place> {
        @Override
        public int compareTo(Place other) {
            if (priority != other.priority) {
                return Integer.compare(other.priority, priority);
            }
            if (liveAttempts != other.liveAttempts) {
                return Integer.compare(liveAttempts, other.liveAttempts);
            }
            return lastTurn != other.lastTurn ? Long.compare(lastTurn, other.lastTurn) : job.id.compareTo(other.job.id);
        }
    }

    /** Must follow each change to a job's idle tasks, live attempts or manifest. */
    void reconsider(Job job) {
        Place before = places.remove(job);
        if (before != null) {
            line.remove(before);
        }
        if (job.manifest != null && job.current != null && !job.current.idle.isEmpty()) {
            Place place = new Place(job, job.spec.policy().priority(), job.liveAttempts, job.lastTurn);
            places.put(job, place);
            line.add(place);
        }
    }

    @Nullable
    Task next() {
        return line.isEmpty()
                ? null
                : requireNonNull(line.first().job.current).idle.first();
    }
}
