package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import java.util.ArrayList;
import java.util.List;

/** Pairs that are replayed in the order in which they came, any number of times. Past a budget they go to disk. */
public final class Spool implements PairSink, AutoCloseable {
    private final Workspace workspace;
    private final long budgetBytes;
    private final Pages pages;
    private final List<Spill> spills = new ArrayList<>();

    public Spool(Workspace workspace, long budgetBytes) {
        this.workspace = workspace;
        this.budgetBytes = budgetBytes;
        this.pages = new Pages(workspace.memory());
    }

    @Override
    public void put(Text key, Text value) {
        if (pages.bytes() > budgetBytes) {
            spills.add(Spill.write(workspace, 1, partition -> pages.replay()));
            pages.clear();
        }
        pages.append(key, value);
    }

    public void replay(PairSink sink) {
        for (int i = 0; i < spills.size(); i++) {
            try (Run run = spills.get(i).open(0)) {
                run.drainTo(sink);
            }
        }
        pages.replay().drainTo(sink);
    }

    /** Forgets all pairs. The spool can then be used again. */
    public void clear() {
        pages.clear();
        spills.forEach(Spill::delete);
        spills.clear();
    }

    @Override
    public void close() {
        clear();
    }
}
