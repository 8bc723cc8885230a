package dev.fanfold.jobs.dedupe;

/**
 * A record's <em>place</em>, and the keys of the job's shuffles. Places ascend in input order, with the reference's first.
 * A <em>range</em> is a few thousand neighbouring places, and all that is known of one range meets in one task.
 *
 * <pre>
 * a place         1 unless in the reference | task (20 bits) | the record's number in its task (40 bits)
 * a range's key   the range | what the value holds (2 bits)
 * a bucket's key  a bit above every range's | the bucket (11 bits) | 00
 * </pre>
 */
final class Places {
    static final int RANGE = 1 << 12;

    /** The {@link Cards} of a range's records. */
    static final int CARDS = 0;

    /** Pairs of a leader and a member of the range, or the places of members alone. */
    static final int LINKS = 1;

    /** Leaders in the range, each with a range that wants its card. */
    static final int REQUESTS = 2;

    /** The place and the card of a leader that members of the range are linked to. */
    static final int LEADER = 3;

    private static final int RANGE_BITS = 12;
    private static final int KIND_BITS = 2;
    private static final int TASK_SHIFT = 40;
    private static final long MAIN = 1L << 60;
    private static final long BUCKETS = 1L << 60;

    private Places() {}

    static long first(int task, boolean reference) {
        return (reference ? 0 : MAIN) | (long) task << TASK_SHIFT;
    }

    static boolean isReference(long place) {
        return place < MAIN;
    }

    static int indexInRange(long place) {
        return (int) place & (RANGE - 1);
    }

    static long rangeStart(long place) {
        return place & -RANGE;
    }

    static long key(long place, int kind) {
        return place >>> RANGE_BITS << KIND_BITS | kind;
    }

    static int kindOf(long key) {
        return (int) key & ((1 << KIND_BITS) - 1);
    }

    static long rangeStartOf(long key) {
        return key >>> KIND_BITS << RANGE_BITS;
    }

    static long bucketKey(int bucket) {
        return BUCKETS | (long) bucket << KIND_BITS;
    }

    static boolean isBucket(long key) {
        return key >= BUCKETS;
    }

    /** Deals out buckets in turn, and each task's ranges. */
    static int partition(long key, int partitions) {
        return (int) (((key >>> KIND_BITS) + taskOf(key)) % partitions);
    }

    /** Returns the task that reads the records of a range's key. */
    static int taskOf(long key) {
        return (int) ((rangeStartOf(key) & (MAIN - 1)) >>> TASK_SHIFT);
    }
}
