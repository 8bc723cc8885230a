package dev.fanfold.engine.shuffle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Merges any number of sorted runs with a bounded number open at once. */
public final class Merger {
    /** Each open run holds a block, and a file or a connection. */
    private static final int MAX_FAN_IN = 256;

    private Merger() {}

    /**
     * Returns the runs as one, with equal keys in the order of their runs.
     *
     * @param runs at least one; each is opened once
     * @param shrink combines or cuts a sorted run, and is applied to every merge
     */
    public static Run merge(Workspace workspace, List<Supplier<Run>> runs, Function<Run, Run> shrink) {
        // A remote run has a second block, to decompress into.
        int runBytes = (RunOpener.anyRemote(runs) ? 2 : 1) * RunFileWriter.BLOCK_BYTES;
        long affordable = workspace.memory().budgetBytes() / 4 / runBytes;
        int fanIn = workspace.mergeWidth((int) Math.min(runs.size(), Math.max(4, Math.min(MAX_FAN_IN, affordable))));
        List<Supplier<Run>> remaining = runs;
        while (remaining.size() > fanIn) {
            List<Supplier<Run>> fewer = new ArrayList<>();
            for (int from = 0, size; from < remaining.size(); from += size) {
                // Only neighbours merge, which keeps the order, and only until the rest fits one merge.
                int left = remaining.size() - from;
                size = Math.max(1, Math.min(Math.min(fanIn, left), fewer.size() + left - fanIn + 1));
                List<Supplier<Run>> group = remaining.subList(from, from + size);
                fewer.add(size == 1 ? group.get(0) : spill(workspace, shrink.apply(open(workspace, group))));
            }
            remaining = fewer;
        }
        return shrink.apply(open(workspace, remaining));
    }

    private static Supplier<Run> spill(Workspace workspace, Run merged) {
        try (merged) {
            Spill spill = Spill.write(workspace, 1, partition -> merged);
            return () -> {
                Run run = spill.open(0);
                spill.delete();
                return run;
            };
        }
    }

    private static Run open(Workspace workspace, List<Supplier<Run>> runs) {
        List<Run> opened = RunOpener.openAll(workspace, runs);
        return opened.size() == 1 ? opened.get(0) : new MergedRun(opened);
    }
}
