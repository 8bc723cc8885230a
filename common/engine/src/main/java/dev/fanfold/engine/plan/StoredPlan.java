package dev.fanfold.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.RunFileReader;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.shuffle.Workspace;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.Digest;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.storage.FetchedObject;
import dev.fanfold.storage.Storage;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A job's plan, stored as a run file so that a task reads only its own share, checked.
 *
 * <pre>
 * partition 0:    every input file, as a whole slice
 * then:           for each task that reads files, its slices; and for each input that tasks read whole, its files
 * last partition: the head: (the number of partitions, the input's state, whether the job guesses,
 *                 the name and partition of each whole input | each stage's shape),
 *                 then for each stage (shape | boundaries)
 * </pre>
 *
 * A shape is a stage's number of tasks and its first partition. The first pair repeats them, so that a reducer need not
 * read a boundary for every other reducer.
 */
public final class StoredPlan {
    /** Opening a file costs about as much as reading this many bytes. */
    public static final long FILE_WEIGHT = 8 << 10;

    private static final int NAMED_SLICES = 100;

    private final Workspace workspace;
    private final URI location;
    private final FetchedObject.Opener opener;
    private final RunFileReader.Observer observer;
    /** For each stage, its tasks and its first partition. */
    private final List<long[]> shapes = new ArrayList<>();

    private final int partitions;
    private final Text firstKey;
    private final Map<String, Integer> wholeInputs = new HashMap<>();
    private boolean guesses;

    public StoredPlan(Workspace workspace, URI location) {
        this(workspace, location, new PlanTails());
    }

    public StoredPlan(Workspace workspace, URI location, PlanTails tails) {
        Storage storage = workspace.storage();
        this.opener = () -> storage.isRemote(location) ? tails.open(storage, location) : storage.open(location);
        this.workspace = workspace;
        this.location = location;
        this.observer = message -> new LostInputException(new TaskResult.LostInput(0, 0, 0, message));
        try (Run head = openHead()) {
            partitions = (int) OrderedLongs.read(head.key(), 0);
            firstKey = head.key().copy();
            readChoices();
            for (Text shape : fields(head.value())) {
                shapes.add(new TallyCodec(2).decode(shape));
            }
            // In a plan of release 0.1.0, the first pair has no value.
            if (shapes.isEmpty()) {
                head.drainTo((shape, boundaries) -> shapes.add(new TallyCodec(2).decode(shape)));
            }
        }
    }

    /** A plan of release 0.1.0 has only the first number. */
    private void readChoices() {
        int at = 0;
        for (int number = 0; number < 3 && at < firstKey.length(); number++) {
            guesses = number == 2 && OrderedLongs.read(firstKey, at) != 0;
            at += OrderedLongs.sizeAt(firstKey, at);
        }
        while (at < firstKey.length()) {
            TextBuilder name = new TextBuilder();
            at = name.readField(firstKey, at);
            wholeInputs.put(name.toString(), (int) OrderedLongs.read(firstKey, at));
            at += OrderedLongs.sizeAt(firstKey, at);
        }
    }

    /** Writes the head after the partitions of slices, and commits the plan. */
    static void finish(
            RunFileWriter file,
            List<StageLayout> stages,
            long inputState,
            boolean guesses,
            Map<String, Integer> wholeInputs) {
        TextBuilder key = new TextBuilder().append(firstKey(file.partitions() + 1, inputState));
        OrderedLongs.append(guesses ? 1 : 0, key);
        wholeInputs.forEach((name, partition) -> OrderedLongs.append(partition, key.appendField(Text.of(name))));
        TextBuilder shapes = new TextBuilder();
        stages.forEach(stage -> shapes.appendField(shape(stage)));
        file.put(key.text(), shapes.text());
        for (StageLayout stage : stages) {
            TextBuilder boundaries = new TextBuilder();
            stage.boundaries().forEach(boundaries::appendField);
            file.put(shape(stage), boundaries.text());
        }
        file.endPartition();
        file.commit();
    }

    private static Text firstKey(int partitions, long inputState) {
        return new TallyCodec(2).encode(new long[] {partitions, inputState}, new TextBuilder());
    }

    private static Text shape(StageLayout stage) {
        return new TallyCodec(2).encode(new long[] {stage.tasks(), stage.firstPartition()}, new TextBuilder());
    }

    /** Returns whether the plan was made for input in this {@linkplain InputSurvey#state state}. */
    boolean isFor(long inputState) {
        return firstKey.startsWith(firstKey(partitions, inputState));
    }

    /** Returns whether no file was added, removed or changed between two plans. */
    public boolean hasSameInputAs(StoredPlan other) {
        return isFor(OrderedLongs.read(other.firstKey, OrderedLongs.sizeAt(other.firstKey, 0)));
    }

    /** Returns whether the job's steps rest on a guess about the input. */
    public boolean guesses() {
        return guesses;
    }

    /** Passes on the files of an input that tasks read whole. */
    public void forEachSlice(String input, Consumer<Slice> action) {
        read(requireNonNull(wholeInputs.get(input)), action);
    }

    /** Passes on all of the plan, and calls {@code endPartition} after each partition. */
    void copyTo(PairSink out, Runnable endPartition) {
        for (int partition = 0; partition < partitions; partition++) {
            try (Run run = open(partition)) {
                run.drainTo(out);
            }
            endPartition.run();
        }
    }

    public int stageCount() {
        return shapes.size();
    }

    /** Returns how many tasks a stage has. Stages are counted from 1. */
    public int tasks(int stage) {
        return (int) shapes.get(stage - 1)[0];
    }

    /** Reads a stage's layout, which holds a key for each of its tasks if it is ranged. */
    public StageLayout stage(int number) {
        try (Run head = openHead()) {
            for (int stage = 1; stage <= number; stage++) {
                head.next();
            }
            return new StageLayout(tasks(number), firstPartition(number), fields(head.value()));
        }
    }

    public void forEachFile(Consumer<Slice> action) {
        read(0, action);
    }

    /** Passes on a task's slices, whose number may exceed memory. */
    public void forEachSlice(int stage, int task, Consumer<Slice> action) {
        read(firstPartition(stage) + task, action);
    }

    /**
     * A task's slices in brief.
     *
     * @param weight how much work they are, as their bytes and {@link #FILE_WEIGHT} for each
     * @param names those of the first few, and then a line that counts the rest
     */
    public record Share(long weight, List<String> names) {}

    public Share share(int stage, int task) {
        SliceCodec codec = new SliceCodec();
        List<String> names = new ArrayList<>();
        long weight = 0;
        long unnamed = 0;
        try (Run run = open(firstPartition(stage) + task)) {
            while (run.next()) {
                weight += SliceCodec.bytes(run.key()) + FILE_WEIGHT;
                if (names.size() < NAMED_SLICES) {
                    names.add(codec.read(run.key(), run.value()).describe());
                } else {
                    unnamed++;
                }
            }
        }
        if (unnamed > 0) {
            names.add("and " + unnamed + " more");
        }
        return new Share(weight, names);
    }

    /** Adds a task's slices to a digest. */
    public void digestTask(int stage, int task, boolean withOrdinals, Digest digest) {
        digest(firstPartition(stage) + task, Dependencies.ALL, withOrdinals, digest);
    }

    /** Adds the first files of an input that tasks read whole, if it is one. */
    public void digestInput(String input, long files, boolean withOrdinals, Digest digest) {
        Integer partition = wholeInputs.get(input);
        if (partition != null) {
            digest(partition, files, withOrdinals, digest);
        }
    }

    public void digestAllFiles(Digest digest) {
        digest(0, Dependencies.ALL, true, digest);
    }

    private void digest(int partition, long most, boolean withOrdinals, Digest digest) {
        SliceCodec codec = new SliceCodec();
        try (Run run = open(partition)) {
            for (long seen = 0; seen < most && run.next(); seen++) {
                codec.digest(run.key(), run.value(), withOrdinals, digest);
            }
        }
    }

    /** Passes on a task's slices as they are encoded. */
    void copyTask(int stage, int task, PairSink out) {
        try (Run run = open(firstPartition(stage) + task)) {
            run.drainTo(out);
        }
    }

    private Run open(int partition) {
        return new RunFileReader(workspace, location, opener, partition, partitions, observer);
    }

    private void read(int partition, Consumer<Slice> action) {
        SliceCodec codec = new SliceCodec();
        try (Run run = open(partition)) {
            run.drainTo((key, value) -> action.accept(codec.read(key, value)));
        }
    }

    private int firstPartition(int stage) {
        return (int) shapes.get(stage - 1)[1];
    }

    /** Returns the head at its first pair. */
    private Run openHead() {
        Run head = new RunFileReader(workspace, location, opener, 0, 1, observer);
        try {
            head.next();
            return head;
        } catch (RuntimeException e) {
            head.close();
            throw e;
        }
    }

    private static List<Text> fields(Text packed) {
        List<Text> fields = new ArrayList<>();
        for (int at = 0; at < packed.length(); ) {
            TextBuilder field = new TextBuilder();
            at = field.readField(packed, at);
            fields.add(field.text());
        }
        return fields;
    }
}
