package dev.fanfold.engine.flow;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.Sorter;
import dev.fanfold.engine.task.TaskResources;
import java.util.List;
import java.util.function.Function;

/** The engine's sorter, for a job's own steps. */
final class SortingGrouper implements Hooks.Grouper {
    private final Sorter sorter;
    private final List<Plan.Action> cleanUps;
    private final Plan.Action closing;

    /** It is among the task's clean-ups until it is closed. */
    SortingGrouper(TaskResources resources, long budgetBytes, List<Plan.Action> cleanUps) {
        this.cleanUps = cleanUps;
        sorter = new Sorter(resources, budgetBytes, Partitioning.single(), Function.identity());
        closing = sorter::close;
        cleanUps.add(closing);
    }

    @Override
    public void put(Text key, Text value) {
        sorter.put(key, value);
    }

    @Override
    public void drain(PairEmitter<Text, Text> out) {
        try (Run run = sorter.open(0)) {
            run.drainTo(out::emit);
        }
    }

    @Override
    public void close() {
        if (cleanUps.remove(closing)) {
            sorter.close();
        }
    }
}
