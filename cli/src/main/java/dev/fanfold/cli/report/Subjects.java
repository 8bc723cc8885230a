package dev.fanfold.cli.report;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Counts the files or arguments that a local run is done with, each once however often its task runs. Thread-safe. */
final class Subjects {
    record Count(long done, long total, String noun) {}

    private final BitSet done = new BitSet();
    private long arguments = -1;

    synchronized void expectArguments(long count) {
        arguments = count;
    }

    synchronized void done(long number) {
        done.set((int) Math.min(number, Integer.MAX_VALUE - 1));
    }

    /** Returns null if the job counts nothing, or if its total is not known, as for arguments from several files. */
    synchronized @Nullable Count count(long inputFiles) {
        long total = arguments < 0 ? inputFiles : inputFiles == 1 ? arguments : 0;
        return total == 0 || (done.isEmpty() && arguments < 0) || done.length() - 1 > total
                ? null
                : new Count(done.cardinality(), total, arguments < 0 ? "file" : "argument");
    }
}
