package dev.fanfold.engine.shuffle;

import dev.fanfold.api.TextBuilder;

/** A sorted run with each key's neighbouring values folded. */
public final class CombinedRun extends Run {
    private final Run source;
    private final ValueCombiner combiner;
    private final TextBuilder heldKey = new TextBuilder();
    private boolean started;
    private boolean sourceHasPair;

    public CombinedRun(Run source, ValueCombiner combiner) {
        this.source = source;
        this.combiner = combiner;
    }

    @Override
    public boolean next() {
        if (!started) {
            started = true;
            sourceHasPair = source.next();
        }
        if (!sourceHasPair) {
            return false;
        }
        key = heldKey.clear().append(source.key).text();
        combiner.start(source.value);
        do {
            sourceHasPair = source.next();
        } while (sourceHasPair && source.key.equals(key) && combiner.tryAdd(source.value));
        value = combiner.result();
        return true;
    }

    @Override
    public void close() {
        source.close();
    }
}
