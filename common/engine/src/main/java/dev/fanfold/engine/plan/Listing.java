package dev.fanfold.engine.plan;

import dev.fanfold.api.Text;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Spool;
import dev.fanfold.engine.shuffle.Workspace;

/** The files of one input, as encoded slices. There may be more than fit in memory. */
final class Listing implements AutoCloseable {
    private final Spool spool;
    private long files;
    private long bytes;

    Listing(Workspace workspace) {
        spool = new Spool(workspace, workspace.memory().budgetBytes() / 8);
    }

    void add(Text key, Text value) {
        spool.put(key, value);
        files++;
        bytes += SliceCodec.bytes(key);
    }

    long files() {
        return files;
    }

    long bytes() {
        return bytes;
    }

    void replay(PairSink sink) {
        spool.replay(sink);
    }

    @Override
    public void close() {
        spool.close();
    }
}
