package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Task;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.api.unstable.Resident;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.TaskResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plan that one task lets a job define. */
public final class JobDefinition extends NamedInput implements Plan, Hooks {
    private final JobSpec spec;
    private final Map<String, Path> sideFiles;
    private final StageTask task;
    private final TaskResources resources;
    private final boolean guessAllowed;
    private final JobSettings settings = new JobSettings();
    private final List<Action> setUps = new ArrayList<>();
    private final List<Action> cleanUps = new ArrayList<>();
    private final StageList stages = new StageList();
    private final Set<String> wholeInputs = new TreeSet<>();
    private final RecordOutputs outputs = new RecordOutputs(this);
    private @Nullable Feed<Output> writer;
    private boolean endsInSteps;
    private @Nullable StageIo io;
    private boolean guesses;
    private @Nullable String misfit;

    public JobDefinition(
            JobSpec spec, Map<String, Path> sideFiles, StageTask task, TaskResources resources, boolean guessAllowed) {
        super(InputSpec.MAIN);
        this.spec = spec;
        this.sideFiles = sideFiles;
        this.task = task;
        this.resources = resources;
        this.guessAllowed = guessAllowed;
    }

    @Override
    public NamedInput input(String name) {
        return new NamedInput(name) {
            @Override
            JobDefinition job() {
                return JobDefinition.this;
            }
        };
    }

    @Override
    public <R extends Record> Emitter<R> output(String name, dev.fanfold.api.Output<R> output) {
        return outputs.addNamed(name, output);
    }

    @Override
    public List<String> params(String name) {
        return List.copyOf(spec.params().getOrDefault(name, List.of()));
    }

    @Override
    public Counter counter(String name) {
        return resources.counters().named(name);
    }

    @Override
    public Map<String, Path> sideFiles() {
        return sideFiles;
    }

    @Override
    public Task task() {
        return task;
    }

    @Override
    public void onSetUp(Action action) {
        setUps.add(action);
    }

    @Override
    public void onCleanUp(Action action) {
        cleanUps.add(action);
    }

    @Override
    public JobSettings settings() {
        return settings;
    }

    @Override
    public void hadoopFileNames() {
        settings.useHadoopFileNames();
    }

    @Override
    public boolean writesStream() {
        return spec.output() == null;
    }

    @Override
    public long memoryBytes() {
        return resources.memory().budgetBytes();
    }

    @Override
    public boolean hasInput(String input) {
        return !paths(input).isEmpty();
    }

    @Override
    public boolean skipsBadRecords() {
        return spec.read().maxBadRecords() > 0;
    }

    @Override
    public List<String> paths(String input) {
        List<String> paths = new ArrayList<>();
        for (InputSpec given : spec.inputs()) {
            if (given.input().equals(input)) {
                paths.add(given.path());
            }
        }
        return paths;
    }

    @Override
    public WorkUnits units() {
        settings.useUnits();
        return (file, details, files, out, work) -> io().units().once(file, details, files, out, work);
    }

    @Override
    public void allowAnyOrder() {
        settings.allowAnyOrder();
    }

    @Override
    public Onlooker onlooker() {
        return resources.onlooker();
    }

    @Override
    public <T extends Resident> T resident(Class<T> kind, Resident.Factory<T> factory)
            throws IOException, InterruptedException {
        return resources.residents().get(kind, factory);
    }

    @Override
    public void reportProgress(double share) {
        resources.control().reportProgress(share);
    }

    @Override
    public <T> Flow<T> read(String input, Format<T> format) {
        return input(input).parsed(format);
    }

    @Override
    public WholeInput whole(String input) {
        wholeInputs.add(input);
        return new WholeInput() {
            @Override
            public long storedBytes() {
                return io().whole(input).storedBytes();
            }

            @Override
            public <T> void read(Format<T> format, Predicate<T> wantsMore) {
                io().whole(input).read(format, wantsMore);
            }
        };
    }

    @Override
    public boolean mayGuess() {
        guesses = guessAllowed;
        return guessAllowed;
    }

    /** The scheduler makes a new plan as it would for one that is lost. */
    @Override
    public RuntimeException wrongGuess(String why) {
        if (!guesses) {
            return new IllegalStateException("A survey of all rows has missed this: " + why);
        }
        misfit = why;
        return resources.fatal(new LostInputException(new TaskResult.LostInput(0, 0, 0, why)));
    }

    @Override
    public <K, V> Supplier<Cursor<K, V>> share(Pairs<K, V> pairs) {
        return side(pairs, true);
    }

    @Override
    public <K, V> Supplier<Cursor<K, V>> sendToLastStage(Pairs<K, V> pairs) {
        return side(pairs, false);
    }

    @Override
    public <K, V> Flow<Cursor<K, V>> merge(List<Pairs<K, V>> shuffles) {
        return Shuffle.merge(shuffles);
    }

    @Override
    public <K, V> Pairs<K, V> named(String stage, Pairs<K, V> pairs) {
        return ((Shuffle<K, V>) pairs).named(stage);
    }

    @Override
    public void nameLastStage(String stage) {
        settings.nameLastStage(stage);
    }

    @Override
    public void note(String line) {
        settings.note(line);
    }

    @Override
    public void keepHalfOfMemory() {
        settings.keepHalfOfMemory();
    }

    @Override
    public int stageTasks() {
        return task.stageTasks();
    }

    @Override
    public String outputFolder(String name) {
        return outputs.claimFolder(name);
    }

    @Override
    public <T> void write(Flow<T> flow, Mapper<? super T, Parts> step) {
        ((Steps<T>) flow).writeWith(step);
    }

    @Override
    public Grouper newGrouper(long budgetBytes) {
        return new SortingGrouper(resources, budgetBytes, cleanUps);
    }

    @Override
    public KeyCounter newKeyCounter(long budgetBytes, LongEmitter<Text> out) {
        return new TallyKeyCounter(resources, budgetBytes, out);
    }

    /** Returns the stages in running order. */
    public List<Stage> stages() {
        if (writer == null) {
            throw new UsageException("The job writes nothing. End its steps with write() or forEach().");
        }
        if (!endsInSteps) {
            outputs.requireNone();
        }
        return stages.all();
    }

    /** Returns whether the steps rest on a guess about the input. */
    public boolean guesses() {
        return guesses;
    }

    /** Returns why the steps have found their guess wrong, if they have. */
    public @Nullable String misfit() {
        return misfit;
    }

    /** Returns the inputs that tasks read by themselves. */
    public Set<String> wholeInputs() {
        return wholeInputs;
    }

    /** Returns the stage whose tasks a stage's shuffle is partitioned for, or null if all tasks share it. */
    public @Nullable Stage receiverOf(Stage stage) {
        return stages.receiverOf(stage);
    }

    /** Returns the stage that one is cut into tasks as. */
    public Stage cutAs(Stage stage) {
        return stages.cutAs(stage);
    }

    /** Returns the last stage's steps. */
    public Feed<Output> writer() {
        return requireNonNull(writer);
    }

    /** Runs a task's work between the job's set-up and clean-up. */
    public void around(StageIo taskIo, Action work) throws Exception {
        io = taskIo;
        try {
            for (Action setUp : setUps) {
                setUp.run();
            }
            work.run();
        } catch (Throwable thrown) {
            try {
                cleanUp();
            } catch (Exception later) {
                thrown.addSuppressed(later);
            }
            throw thrown;
        }
        cleanUp();
    }

    @Override
    JobDefinition job() {
        return this;
    }

    RecordOutputs outputs() {
        return outputs;
    }

    /** As {@link #endWith}, for steps that run through {@link #outputs} and so may emit to them. */
    void endWithSteps(Origin origin, Feed<Output> steps) {
        endWith(origin, steps);
        endsInSteps = true;
    }

    void endWith(Origin origin, Feed<Output> steps) {
        if (writer != null) {
            throw new UsageException(
                    "The job writes twice. Only one of its flows may end in write() or forEach(); plan.output() adds more outputs.");
        }
        writer = steps;
        stages.addLast(origin);
    }

    private <K, V> Supplier<Cursor<K, V>> side(Pairs<K, V> pairs, boolean shared) {
        Exchange<K, V> exchange = ((Shuffle<K, V>) pairs).exchange();
        int stage = stages.addSide(exchange, shared);
        return () -> {
            Run run = io().readSide(stage, exchange, shared);
            cleanUps.add(run::close);
            return exchange.cursor(io(), run);
        };
    }

    private StageIo io() {
        return requireNonNull(io, "This is only for use inside a job's steps.");
    }

    /** Runs every clean-up, and throws the first failure among them. */
    private void cleanUp() throws Exception {
        Exception first = null;
        while (!cleanUps.isEmpty()) {
            try {
                cleanUps.remove(cleanUps.size() - 1).run();
            } catch (Exception e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
