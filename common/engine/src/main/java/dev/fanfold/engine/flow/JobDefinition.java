package dev.fanfold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Input;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Task;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.task.TaskCounters;
import dev.fanfold.protocol.InputSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The plan that one task lets a job define. */
public final class JobDefinition extends NamedInput implements Plan {
    private final Map<String, List<String>> params;
    private final Map<String, Path> sideFiles;
    private final Task task;
    private final TaskCounters counters;
    private final JobSettings settings = new JobSettings();
    private final List<Action> setUps = new ArrayList<>();
    private final List<Action> cleanUps = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();
    private @Nullable Feed<Output> writer;

    public JobDefinition(
            Map<String, List<String>> params, Map<String, Path> sideFiles, Task task, TaskCounters counters) {
        super(InputSpec.MAIN);
        this.params = params;
        this.sideFiles = sideFiles;
        this.task = task;
        this.counters = counters;
    }

    @Override
    public Input input(String name) {
        return new NamedInput(name) {
            @Override
            JobDefinition job() {
                return JobDefinition.this;
            }
        };
    }

    @Override
    public List<String> params(String name) {
        return List.copyOf(params.getOrDefault(name, List.of()));
    }

    @Override
    public Counter counter(String name) {
        return counters.named(name);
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

    /** Returns the stages in running order. */
    public List<Stage> stages() {
        if (writer == null) {
            throw new UsageException("The job writes nothing. End its steps with write().");
        }
        return stages;
    }

    /** Returns the last stage's steps. */
    public Feed<Output> writer() {
        return requireNonNull(writer);
    }

    /** Runs a task's work between the job's set-up and clean-up. */
    public void around(Action work) throws Exception {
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

    void endWith(Origin origin, Feed<Output> steps) {
        if (writer != null) {
            throw new UsageException(
                    "The job writes twice. It has one output, so only one of its flows may end in write().");
        }
        writer = steps;
        addStage(origin, null);
    }

    /** Adds a stage after those that it reads, and returns its number. */
    private int addStage(Origin origin, @Nullable Shuffle<?, ?> writes) {
        List<Integer> reads = new ArrayList<>();
        if (origin instanceof Origin.FromShuffles from) {
            for (Shuffle<?, ?> shuffle : from.shuffles()) {
                reads.add(addStage(shuffle.origin(), shuffle));
            }
        }
        stages.add(new Stage(stages.size() + 1, origin, reads, writes));
        return stages.size();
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
