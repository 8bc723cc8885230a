package dev.fanfold.protocol;

/** The counters that Fanfold keeps itself, beside a job's own. */
public final class Counters {
    /** How many counters one task may have. */
    public static final int MAX_COUNTERS = 500;

    public static final String INPUT_BYTES = "fanfold.input_bytes";
    public static final String SHUFFLE_RECORDS = "fanfold.shuffle_records";
    public static final String SHUFFLE_BYTES = "fanfold.shuffle_bytes";
    public static final String SPILLS = "fanfold.spills";
    public static final String OUTPUT_RECORDS = "fanfold.output_records";
    public static final String OUTPUT_BYTES = "fanfold.output_bytes";

    /** Files that tasks added to the output beside the parts. */
    public static final String ADDED_FILES = "fanfold.added_files";

    /** Tasks whose result an earlier run had kept. */
    public static final String REUSED_TASKS = "fanfold.reused_tasks";

    /** Units of tasks, such as the files of {@code each}, whose result an earlier run had kept. */
    public static final String REUSED_UNITS = "fanfold.reused_units";

    /** The earlier runs in which a resumed job looks for finished work. */
    public static final String EARLIER_RUNS = "fanfold.earlier_runs";

    /** Is 1 if a resumed job's input is not that of the run before. */
    public static final String INPUT_CHANGED = "fanfold.input_changed";

    /** Tasks that an earlier run had finished, and that ran again because their result was gone or damaged. */
    public static final String REDONE_TASKS = "fanfold.redone_tasks";

    /** Records that were skipped. A job fails once the sum over its winners passes its limit. */
    public static final String BAD_RECORDS = "fanfold.bad_records";

    /** Directory entries that were not read: hidden files, links, devices. */
    public static final String PASSED_OVER = "fanfold.passed_over";

    /** Starts the name of a counter that a user must see unless it is zero. */
    public static final String NOTE = "Note: ";

    /** Starts the name of a counter that a user must see if it is zero, since the name says why it may be. */
    public static final String HINT = "Hint: ";

    /** Files that were skipped whole. */
    public static final String DAMAGED_FILES = NOTE + "damaged files skipped";

    private Counters() {}

    /** Returns whether a counter of a job that has succeeded is shown even to a user who asked for quiet. */
    public static boolean isNotice(String name, long sum) {
        return name.startsWith(sum == 0 ? HINT : NOTE);
    }
}
