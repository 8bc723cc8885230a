package dev.fanfold.engine.plan;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription.Skips;
import dev.fanfold.engine.flow.Exchange;
import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.JobSettings;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.input.InputReader;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.PlanSummary;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The plan task. The plans that the scheduler has set aside are its upstream. If there is one and the input has not
 * changed since, the new plan is a copy of it, so that the tasks that have finished stand, unless a task has found its guess wrong.
 */
public final class Planner implements AutoCloseable {
    private static final String INPUT_CHANGED =
            "The input changed after the job was planned, so the job started again from a new plan.";
    private static final String WRONG_GUESS = " So the job surveyed all of its input first.";

    private final Assignment assignment;
    private final JobSpec spec;
    private final TaskResources resources;
    private final JobDefinition job;
    private final Consumer<InputReader> onReader;
    private final List<InputSurvey> surveys = new ArrayList<>();

    /** {@code onReader} learns which reader feeds the job's code while its keys are sampled. */
    public Planner(Assignment assignment, TaskResources resources, JobDefinition job, Consumer<InputReader> onReader) {
        this.assignment = assignment;
        this.spec = assignment.spec();
        this.resources = resources;
        this.job = job;
        this.onReader = onReader;
    }

    /** Writes and commits the plan. */
    public PlanSummary plan(RunFileWriter file, EarlierPlans setAside, List<URI> excluded, boolean clustered)
            throws Exception {
        SpecCheck.check(spec, job);
        StoredPlan earlier = setAside.wrongGuess() == null ? setAside.only() : null;
        if (earlier != null && earlier.stageCount() == job.stages().size()) {
            InputSurvey input = survey(excluded, null, (key, value) -> {});
            if (earlier.isFor(input.state())) {
                earlier.copyTo(file, file::endPartition);
                file.commit();
                return summary(input, earlier::tasks, null);
            }
            input.close();
        }
        InputSurvey input =
                survey(excluded, new GrowthWatch(setAside.count() - (setAside.wrongGuess() == null ? 0 : 1)), file);
        file.endPartition();
        TaskSizes sizes =
                new TaskSizes(spec, job.settings(), Math.max(1, assignment.slots()), clustered, input.bytes());
        // A job with units finds its kept work however it is cut.
        Kept kept = job.settings().hasUnits() ? null : assignment.kept();
        ResumedPlan resumed =
                new ResumedPlan(resources, kept, job.guesses(), job.stages().size());
        List<StageLayout> layouts = new ArrayList<>();
        for (Stage stage : job.stages()) {
            layouts.add(
                    stage.origin() instanceof Origin.FromFiles origin
                            ? split(job.cutAs(stage), origin, input.listing(origin.input()), sizes, resumed, file)
                            : partition(stage, sizes, resumed, input));
        }
        Map<String, Integer> wholeInputs = new TreeMap<>();
        for (String name : job.wholeInputs()) {
            wholeInputs.put(name, file.partitions());
            input.listing(name).replay(file);
            file.endPartition();
        }
        StoredPlan.finish(file, layouts, input.state(), job.guesses(), wholeInputs);
        String restart = earlier != null || setAside.count() > 1 ? INPUT_CHANGED : null;
        restart = setAside.wrongGuess() != null ? setAside.wrongGuess() + WRONG_GUESS : restart;
        return summary(input, stage -> layouts.get(stage - 1).tasks(), restart);
    }

    @Override
    public void close() {
        surveys.forEach(InputSurvey::close);
    }

    private InputSurvey survey(List<URI> excluded, @Nullable GrowthWatch watch, PairSink allFiles) {
        InputSurvey survey = new InputSurvey(resources, spec, job, excluded, watch, allFiles);
        surveys.add(survey);
        survey.run();
        return survey;
    }

    private PlanSummary summary(InputSurvey input, IntUnaryOperator tasksOfStage, @Nullable String restart) {
        List<PlanSummary.Stage> stages = new ArrayList<>();
        for (Stage stage : job.stages()) {
            List<Integer> reads = new ArrayList<>(stage.reads());
            reads.addAll(stage.sides());
            stages.add(new PlanSummary.Stage(nameOf(stage), tasksOfStage.applyAsInt(stage.number()), reads));
        }
        List<String> notes = new ArrayList<>(input.lister().notes());
        notes.addAll(job.settings().notes());
        Kept kept = assignment.kept();
        if (kept != null && kept.note() != null) {
            notes.add(kept.note());
        }
        if (kept != null && !kept.earlier().isEmpty()) {
            ResumedPlan resumed = new ResumedPlan(resources, kept, job.guesses(), stages.size());
            resources.counters().add(Counters.EARLIER_RUNS, kept.earlier().size());
            resources.counters().add(Counters.INPUT_CHANGED, resumed.isForOtherInputThan(input.state()) ? 1 : 0);
        }
        if (restart != null) {
            notes.add(restart);
        }
        resources.counters().add(Counters.PASSED_OVER, input.lister().passedOver());
        JobSettings settings = job.settings();
        Skips skips = InstalledJobs.skipsOf(assignment.spec().job());
        return new PlanSummary(
                stages,
                settings.hasSideEffects(),
                settings.usesHadoopFileNames(),
                input.files(),
                input.bytes(),
                notes,
                job.guesses(),
                skips == null ? null : skips.overLimit());
    }

    private StageLayout split(
            Stage stage,
            Origin.FromFiles origin,
            Listing listing,
            TaskSizes sizes,
            ResumedPlan resumed,
            RunFileWriter file) {
        int firstPartition = file.partitions();
        Splitter splitter = new Splitter(
                new FileProbe(resources, spec.read(), origin.reading()),
                file,
                sizes.splitBytes(stage, listing),
                sizes.fileWeight(stage),
                sizes.wholeFileBytes());
        int lines = job.settings().lineCountPerTask();
        if (lines > 0) {
            return new StageLayout(splitter.byLines(listing, lines), firstPartition, List.of());
        }
        boolean anyOrder = job.settings().takesAnyOrder();
        EarlierCuts earlier = resumed.cuts(stage.number(), listing, anyOrder);
        int tasks = earlier == null ? splitter.bySize(listing) : splitter.asEarlier(listing, earlier, anyOrder);
        return new StageLayout(tasks, firstPartition, List.of());
    }

    private StageLayout partition(Stage stage, TaskSizes sizes, ResumedPlan resumed, InputSurvey input)
            throws Exception {
        int reducers = sizes.reducers(stage);
        StageLayout earlier = stage.shuffle() == null
                ? resumed.lastStage(reducers, sizes.fixedReducers(stage) == 0, input.state())
                : null;
        if (earlier != null) {
            return earlier;
        }
        Exchange<?, ?> leader = stage.upstream().get(0);
        if (reducers == 1 || !leader.isRanged()) {
            return new StageLayout(reducers, 0, List.of());
        }

        KeySampler sampler = new KeySampler(resources, spec.read(), onReader, input, leader.origin(), reducers);
        job.around(sampler, () -> sampler.sample(leader));
        resources.forgetFailure();
        List<Text> boundaries = sampler.boundaries();
        if (boundaries.isEmpty() && leader.origin() instanceof Origin.FromShuffles) {
            job.note("No key reached a sorted() from the samples of the input, so its stage has one reducer.");
            return new StageLayout(1, 0, boundaries);
        }
        return new StageLayout(reducers, 0, boundaries);
    }

    private String nameOf(Stage stage) {
        String chosen = stage.shuffle() == null
                ? job.settings().lastStageName()
                : stage.shuffle().stageName();
        if (chosen != null) {
            return chosen;
        }
        if (stage.origin() instanceof Origin.FromFiles origin) {
            return (origin.reading().reports() ? "map" : "survey")
                    + (origin.input().isEmpty() ? "" : " " + origin.input());
        }
        String kind = stage.reads().size() > 1 ? "join" : "reduce";
        return job.stages().size() > stage.reads().size() + 1 ? kind + " " + stage.number() : kind;
    }
}
