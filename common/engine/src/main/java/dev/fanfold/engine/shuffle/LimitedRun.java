package dev.fanfold.engine.shuffle;

/** The first pairs of a run. */
public final class LimitedRun extends Run {
    private final Run source;
    private long remaining;

    public LimitedRun(Run source, long count) {
        this.source = source;
        this.remaining = count;
    }

    @Override
    public boolean next() {
        if (remaining == 0 || !source.next()) {
            return false;
        }
        remaining--;
        key = source.key;
        value = source.value;
        return true;
    }

    @Override
    public void close() {
        source.close();
    }
}
