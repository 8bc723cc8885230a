package dev.fanfold.storage.output;

/** The names of what Fanfold puts in and beside an output directory. */
public final class OutputNames {
    static final String STAGING_PREFIX = ".fanfold-staging-";

    private OutputNames() {}

    /** Returns whether a directory of this name holds some job's unfinished output, and so is never input. */
    public static boolean isStaging(String name) {
        return name.startsWith(STAGING_PREFIX);
    }
}
