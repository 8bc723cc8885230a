package dev.fanfold.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.JobSettings;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Shuffle;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.input.InputReader;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.storage.listing.InputLister;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The plan task. */
public final class Planner implements AutoCloseable {
    private final Assignment assignment;
    private final JobSpec spec;
    private final TaskResources resources;
    private final JobDefinition job;
    private final Consumer<InputReader> onReader;
    private final Map<String, Listing> listings = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private int files;
    private long bytes;

    /** {@code onReader} learns which reader feeds the job's code while its keys are sampled. */
    public Planner(Assignment assignment, TaskResources resources, JobDefinition job, Consumer<InputReader> onReader) {
        this.assignment = assignment;
        this.spec = assignment.spec();
        this.resources = resources;
        this.job = job;
        this.onReader = onReader;
    }

    /** Writes and commits the plan. */
    public PlanSummary plan(RunFileWriter file, List<URI> excluded, boolean clustered) throws Exception {
        SpecCheck.check(spec, job.stages());
        list(file, excluded);
        JobSettings settings = job.settings();
        TaskSizes sizes = new TaskSizes(spec, settings, Math.max(1, assignment.slots()), clustered, bytes);
        List<StageLayout> layouts = new ArrayList<>();
        List<PlanSummary.Stage> summaries = new ArrayList<>();
        for (Stage stage : job.stages()) {
            StageLayout layout = stage.origin() instanceof Origin.FromFiles origin
                    ? split(stage, origin, sizes, file)
                    : partition(stage, sizes.reducers(stage));
            layouts.add(layout);
            summaries.add(new PlanSummary.Stage(nameOf(stage), layout.tasks(), stage.reads()));
        }
        StoredPlan.finish(file, layouts);
        return new PlanSummary(
                summaries, settings.hasSideEffects(), settings.usesHadoopFileNames(), files, bytes, notes);
    }

    @Override
    public void close() {
        listings.values().forEach(Listing::close);
    }

    private void list(RunFileWriter file, List<URI> excluded) {
        JobSettings settings = job.settings();
        InputLister lister = new InputLister(
                resources.storage(),
                spec,
                new InputLister.Options(settings.includesHidden(), settings.usesHadoopFileNames(), excluded));
        SliceCodec codec = new SliceCodec();
        for (InputSpec input : spec.inputs()) {
            Listing listing = listings.computeIfAbsent(input.input(), name -> new Listing(resources));
            try {
                lister.list(input, found -> {
                    resources.pulse();
                    bytes += found.size();
                    codec.write(Slice.whole(found, files++), (key, value) -> {
                        file.put(key, value);
                        listing.add(key, value);
                    });
                });
            } catch (IOException e) {
                throw TaskFailure.storage(e);
            }
        }
        file.endPartition();
        notes.addAll(lister.notes());
        resources.counters().add(Counters.PASSED_OVER, lister.passedOver());
    }

    private StageLayout split(Stage stage, Origin.FromFiles origin, TaskSizes sizes, RunFileWriter file) {
        Listing listing = requireNonNull(listings.get(origin.input()));
        int firstPartition = file.partitions();
        Splitter splitter = new Splitter(new FileProbe(resources, spec.read(), origin.reading()), file);
        int lines = job.settings().lineCountPerTask();
        int tasks = lines > 0
                ? splitter.byLines(listing, lines)
                : splitter.bySize(
                        listing, sizes.splitBytes(stage, listing), sizes.fileWeight(stage), sizes.wholeFileBytes());
        return new StageLayout(tasks, firstPartition, List.of());
    }

    private StageLayout partition(Stage stage, int reducers) throws Exception {
        Shuffle<?, ?> leader = stage.upstream().get(0);
        if (reducers == 1 || !leader.isRanged()) {
            return new StageLayout(reducers, 0, List.of());
        }
        Listing listing = requireNonNull(listings.get(((Origin.FromFiles) leader.origin()).input()));
        KeySampler sampler = new KeySampler(resources, spec.read(), onReader, listing, reducers);
        job.around(() -> sampler.sample(leader));
        resources.forgetFailure();
        return new StageLayout(reducers, 0, sampler.boundaries());
    }

    private String nameOf(Stage stage) {
        if (stage.origin() instanceof Origin.FromFiles origin) {
            return origin.input().isEmpty() ? "map" : "map " + origin.input();
        }
        String kind = stage.reads().size() > 1 ? "join" : "reduce";
        return job.stages().size() > stage.reads().size() + 1 ? kind + " " + stage.number() : kind;
    }
}
