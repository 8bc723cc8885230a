package dev.fanfold.engine.task;

import dev.fanfold.api.Counter;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.protocol.Counters;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** One execution's counters. Thread-safe. */
public final class TaskCounters {
    private static final String RESERVED_PREFIX = "fanfold.";
    private static final int MAX_NAME_CHARS = 200;

    /** Room among {@link Counters#MAX_COUNTERS} for Fanfold's own. */
    private static final int MAX_JOB_COUNTERS = Counters.MAX_COUNTERS - 20;

    private final Map<String, LongAdder> jobs = new ConcurrentHashMap<>();
    private final Map<String, Long> own = new ConcurrentHashMap<>();

    /** Returns one of the job's counters. */
    public Counter named(String name) {
        LongAdder sum = jobs.get(name);
        if (sum == null) {
            if (name.startsWith(RESERVED_PREFIX) || name.isEmpty() || name.length() > MAX_NAME_CHARS) {
                throw new UsageException(
                        "A counter's name has 1 to " + MAX_NAME_CHARS + " characters and does not start" + " with '"
                                + RESERVED_PREFIX + "', unlike '" + Failures.shorten(name, 80) + "'.");
            }
            if (jobs.size() >= MAX_JOB_COUNTERS) {
                throw new UsageException("The counter '" + name + "' is over the limit of " + MAX_JOB_COUNTERS
                        + " counters. Emit such counts as pairs instead.");
            }
            sum = jobs.computeIfAbsent(name, unused -> new LongAdder());
        }
        return sum::add;
    }

    /** Adds to one of {@link Counters}, which stays unlisted while it is zero. */
    public void add(String name, long amount) {
        if (amount != 0) {
            own.merge(name, amount, Long::sum);
        }
    }

    public Map<String, Long> own() {
        return new TreeMap<>(own);
    }

    /** Returns those that the job has named. */
    public Map<String, Long> jobs() {
        Map<String, Long> sums = new TreeMap<>();
        jobs.forEach((name, sum) -> sums.put(name, sum.sum()));
        return sums;
    }

    public Map<String, Long> all() {
        Map<String, Long> all = own();
        all.putAll(jobs());
        return all;
    }
}
