package dev.fanfold.engine.input;

import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.task.TaskCounters;
import dev.fanfold.engine.task.TaskLog;
import dev.fanfold.protocol.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Counts and lists the records that one task skips. The scheduler holds the job's sum to the same limit. */
final class BadRecords {

    private static final int MAX_LISTED = 20;
    private static final int MAX_CAUSE_CHARS = 500;

    private final long limit;
    private final TaskCounters counters;
    private final TaskLog log;
    private final List<String> listed = new ArrayList<>();
    private long count;
    private long damagedFiles;

    BadRecords(long limit, TaskCounters counters, TaskLog log) {
        this.limit = limit;
        this.counters = counters;
        this.log = log;
    }

    boolean allowsMore() {
        return count < limit;
    }

    /**
     * Skips a record, or throws if the limit is reached.
     *
     * @param place gives its file and line, which is slow, so only the first few are given one
     * @param roughPlace is for the rest, which go to the log
     */
    void skip(Supplier<String> place, String roughPlace, String cause) {
        if (!allowsMore()) {
            String advice = limit == 0
                    ? "To skip such records, add --max-bad-records N."
                    : "That is one more than the " + limit + " that --max-bad-records allows.";
            throw TaskFailure.badInput(place.get() + ": " + cause + "\n" + advice);
        }
        count++;
        counters.add(Counters.BAD_RECORDS, 1);
        list(count, place, roughPlace, cause);
    }

    /** Counts and lists a damaged file, of which no record is read. */
    void skipFile(String name, String cause) {
        counters.named(Counters.DAMAGED_FILES).increment();
        list(++damagedFiles, () -> name, name, cause);
    }

    /** Records and files are numbered apart, so that many of one kind do not hide the other. */
    private void list(long number, Supplier<String> place, String roughPlace, String cause) {
        String shortCause = Failures.shorten(cause, MAX_CAUSE_CHARS);
        if (number <= MAX_LISTED) {
            listed.add(place.get() + ": " + shortCause);
        } else {
            log.append("skipped " + roughPlace + ": " + shortCause);
        }
    }

    List<String> listed() {
        return listed;
    }
}
