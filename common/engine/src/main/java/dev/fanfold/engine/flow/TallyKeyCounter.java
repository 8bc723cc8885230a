package dev.fanfold.engine.flow;

import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.engine.shuffle.TallyFolding;
import dev.fanfold.engine.shuffle.TallyTable;
import dev.fanfold.engine.task.TaskResources;

/** The engine's tally table, for a job's own steps. */
final class TallyKeyCounter implements Hooks.KeyCounter {
    private final TallyTable table;

    TallyKeyCounter(TaskResources resources, long budgetBytes, LongEmitter<Text> out) {
        table = new TallyTable(
                resources,
                budgetBytes,
                TallyFolding.ofLongs(Long::sum),
                (key, count) -> out.emit(key, OrderedLongs.read(count, 0)));
    }

    @Override
    public void add(Text key) {
        table.add(key, 1);
    }

    @Override
    public void drain() {
        try (table) {
            table.drain();
        }
    }
}
