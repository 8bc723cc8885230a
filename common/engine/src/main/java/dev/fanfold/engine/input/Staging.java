package dev.fanfold.engine.input;

import dev.fanfold.api.Text;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Spool;
import dev.fanfold.engine.shuffle.Workspace;

/** Holds back what a record emits until it is done, so that a skipped record leaves nothing in the result. */
public final class Staging implements PairSink {
    private final Spool held;
    private final PairSink out;
    private boolean holding;

    Staging(Workspace workspace, PairSink out) {
        this.held = new Spool(workspace, workspace.memory().budgetBytes() / 8);
        this.out = out;
    }

    @Override
    public void put(Text key, Text value) {
        (holding ? held : out).put(key, value);
    }

    void hold() {
        holding = true;
    }

    void release(boolean keep) {
        holding = false;
        if (keep) {
            held.replay(out);
        }
        held.clear();
    }
}
