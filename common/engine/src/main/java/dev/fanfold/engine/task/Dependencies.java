package dev.fanfold.engine.task;

import java.util.Map;
import java.util.TreeMap;

/** What a task's code has asked for besides its own input, and so what else its result may depend on. Thread-safe. */
public final class Dependencies {
    /** How many files of an input a task has seen if it also knows that no more follow. */
    public static final long ALL = Long.MAX_VALUE;

    private final Map<String, Long> filesByInput = new TreeMap<>();
    private volatile int kinds;

    /** Kept entries hold these by their bits. */
    public enum Kind {
        INDEX(1),
        PART_COUNT(2),
        ORDINALS(4),
        ALL_FILES(8),
        /** A file that is not in the plan, whose changes nobody would notice. */
        OTHER_FILE(16),
        STAGE_TASKS(32);

        private final int bit;

        Kind(int bit) {
            this.bit = bit;
        }

        public boolean isIn(int kinds) {
            return (kinds & bit) != 0;
        }
    }

    public void add(Kind kind) {
        if (!kind.isIn(kinds)) {
            synchronized (this) {
                kinds |= kind.bit;
            }
        }
    }

    /** Notes that the task has looked at so many of the first files of an input. */
    public synchronized void addFiles(String input, long count) {
        filesByInput.merge(input, count, Math::max);
    }

    public int kinds() {
        return kinds;
    }

    public synchronized Map<String, Long> filesByInput() {
        return new TreeMap<>(filesByInput);
    }
}
