package dev.fanfold.engine.plan;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.RunFileReader;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.shuffle.Workspace;
import dev.fanfold.protocol.TaskResult;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A job's plan, stored as a run file so that a task reads only its own share, checked.
 *
 * <pre>
 * partition 0:    every input file, as a whole slice
 * then:           for each task that reads files, its slices
 * last partition: the head: (the number of partitions), then for each stage (tasks, first partition | boundaries)
 * </pre>
 */
public final class StoredPlan {
    /** Opening a file costs about as much as reading this many bytes. */
    public static final long FILE_WEIGHT = 8 << 10;

    private final Workspace workspace;
    private final URI location;
    private final RunFileReader.Observer observer;
    private final List<StageLayout> stages = new ArrayList<>();
    private final int partitions;

    public StoredPlan(Workspace workspace, URI location) {
        this.workspace = workspace;
        this.location = location;
        this.observer = message -> new LostInputException(new TaskResult.LostInput(0, 0, 0, message));
        try (Run head = new RunFileReader(workspace, location, 0, 1, observer)) {
            head.next();
            partitions = (int) OrderedLongs.read(head.key(), 0);
            while (head.next()) {
                long[] numbers = new TallyCodec(2).decode(head.key());
                List<Text> boundaries = new ArrayList<>();
                for (int at = 0; at < head.value().length(); ) {
                    TextBuilder boundary = new TextBuilder();
                    at = boundary.readField(head.value(), at);
                    boundaries.add(boundary.text());
                }
                stages.add(new StageLayout((int) numbers[0], (int) numbers[1], boundaries));
            }
        }
    }

    /** Writes the head after the partitions of slices, and commits the plan. */
    static void finish(RunFileWriter file, List<StageLayout> stages) {
        file.put(OrderedLongs.append(file.partitions() + 1L, new TextBuilder()).text(), new Text());
        for (StageLayout stage : stages) {
            TextBuilder boundaries = new TextBuilder();
            stage.boundaries().forEach(boundaries::appendField);
            long[] numbers = {stage.tasks(), stage.firstPartition()};
            file.put(new TallyCodec(2).encode(numbers, new TextBuilder()), boundaries.text());
        }
        file.endPartition();
        file.commit();
    }

    public int stageCount() {
        return stages.size();
    }

    /** Returns a stage by its number, counted from 1. */
    public StageLayout stage(int number) {
        return stages.get(number - 1);
    }

    public void forEachFile(Consumer<Slice> action) {
        read(0, action);
    }

    /** Passes on a task's slices, whose number may exceed memory. */
    public void forEachSlice(int stage, int task, Consumer<Slice> action) {
        read(stage(stage).firstPartition() + task, action);
    }

    /** Returns how much work a task's slices are, as their bytes and {@link #FILE_WEIGHT} for each. */
    public long weight(int stage, int task) {
        long weight = 0;
        try (Run run =
                new RunFileReader(workspace, location, stage(stage).firstPartition() + task, partitions, observer)) {
            while (run.next()) {
                weight += SliceCodec.bytes(run.key()) + FILE_WEIGHT;
            }
        }
        return weight;
    }

    private void read(int partition, Consumer<Slice> action) {
        SliceCodec codec = new SliceCodec();
        try (Run run = new RunFileReader(workspace, location, partition, partitions, observer)) {
            run.drainTo((key, value) -> action.accept(codec.read(key, value)));
        }
    }
}
