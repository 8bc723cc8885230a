package dev.fanfold.engine.shuffle;

/** A sorter's run, whose closing frees the sorter too. */
public final class OwningRun extends Run {
    private final Run run;
    private final Sorter sorter;
    private boolean closed;

    public OwningRun(Run run, Sorter sorter) {
        this.run = run;
        this.sorter = sorter;
    }

    @Override
    public boolean next() {
        boolean found = run.next();
        key = run.key;
        value = run.value;
        return found;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (sorter) {
                run.close();
            }
        }
    }
}
