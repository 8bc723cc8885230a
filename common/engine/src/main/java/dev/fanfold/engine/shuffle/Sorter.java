package dev.fanfold.engine.shuffle;

import dev.fanfold.api.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sorts any number of pairs by partition, key and arrival, spilling at its budget. */
public final class Sorter implements PairSink, AutoCloseable {
    private final Workspace workspace;
    private final int partitions;
    private Function<Run, Run> shrink;
    private final SortBuffer buffer;
    private final List<Spill> spills = new ArrayList<>();
    private boolean sorted;

    /** {@code shrink} combines or cuts each sorted run. */
    public Sorter(Workspace workspace, long budgetBytes, Partitioning partitioning, Function<Run, Run> shrink) {
        this.workspace = workspace;
        this.partitions = partitioning.count();
        this.shrink = shrink;
        this.buffer = new SortBuffer(workspace.memory(), budgetBytes, partitioning);
    }

    @Override
    public void put(Text key, Text value) {
        while (!buffer.tryAppend(key, value)) {
            spill();
        }
    }

    /** Says that shrinking would change nothing, which spares each pair a copy and a comparison. */
    public void skipShrinking() {
        shrink = Function.identity();
    }

    /** Returns one partition in order. No more pairs may be put. */
    public Run open(int partition) {
        if (!sorted) {
            buffer.sort(workspace::pulse);
            sorted = true;
        }
        List<Supplier<Run>> runs = new ArrayList<>();
        for (Spill spill : spills) {
            runs.add(() -> spill.open(partition));
        }
        runs.add(() -> buffer.open(partition));
        return Merger.merge(workspace, runs, shrink);
    }

    public void writeTo(RunFileWriter writer) {
        for (int partition = 0; partition < partitions; partition++) {
            try (Run run = open(partition)) {
                run.drainTo(writer);
            }
            writer.endPartition();
        }
    }

    @Override
    public void close() {
        buffer.release();
        spills.forEach(Spill::delete);
    }

    private void spill() {
        buffer.sort(workspace::pulse);
        spills.add(Spill.write(workspace, partitions, partition -> shrink.apply(buffer.open(partition))));
        buffer.clear();
    }
}
