package dev.fanfold.engine;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Job;
import dev.fanfold.api.UsageException;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.flow.Exchange;
import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.kept.KeptTask;
import dev.fanfold.engine.output.TaskResultFiles;
import dev.fanfold.engine.plan.EarlierPlans;
import dev.fanfold.engine.plan.PlanTails;
import dev.fanfold.engine.plan.Planner;
import dev.fanfold.engine.plan.StageLayout;
import dev.fanfold.engine.plan.StoredPlan;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.task.TaskLog;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.storage.output.OutputNames;
import dev.fanfold.storage.output.StagedPart;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One execution of one task, from defining the job to its result. */
final class Execution {
    private final Assignment assignment;
    private final TaskResources resources;
    private final EngineSettings settings;
    private final PlanTails plans;
    private final URI data;
    private final TaskResultFiles result;
    private final TaskLog log;
    private @Nullable RunningTask task;
    private @Nullable JobDefinition defined;

    /** Gives the job to run, and throws what its constructor throws. */
    @FunctionalInterface
    interface JobSource {
        Job newJob() throws Throwable;
    }

    Execution(Assignment assignment, TaskResources resources, EngineSettings settings, PlanTails plans) {
        this.plans = plans;
        this.settings = settings;
        this.assignment = assignment;
        this.resources = resources;
        this.log = resources.control().log();
        this.data = URI.create(assignment.prefix() + ".data");
        this.result = new TaskResultFiles(assignment, resources, data);
    }

    /** Runs the task. The plan task reads no input from the {@code excluded} directories. */
    TaskResult run(JobSource source, Map<String, Path> sideFiles, List<URI> excluded) throws Throwable {
        StoredPlan plan = assignment.plan() == null ? null : new StoredPlan(resources, assignment.plan(), plans);
        RunningTask running = new RunningTask(assignment, resources, log, plan);
        task = running;
        EarlierPlans earlier = plan == null ? EarlierPlans.of(assignment, resources) : null;
        boolean mayGuess =
                plan != null ? plan.guesses() : requireNonNull(earlier).allowGuess();
        JobDefinition job = new JobDefinition(assignment.spec(), sideFiles, running, resources, mayGuess);
        defined = job;
        source.newJob().define(job);
        if (plan == null) {
            return plan(job, running, requireNonNull(earlier), excluded);
        }
        if (job.stages().size() != plan.stageCount()) {
            throw new UsageException("The job defined other steps in a task than when it was planned. They may depend"
                    + " only on its parameters and side files.");
        }
        resources.control().reportRepeatable(!job.settings().hasSideEffects());
        Stage stage = job.stages().get(assignment.stage() - 1);
        TaskIo io = new TaskIo(assignment, resources, plan, stage, running.reader(), settings.previews());
        Exchange<?, ?> shuffle = stage.shuffle();
        return new TaskResult.Completed(
                shuffle == null
                        ? findOrWriteResult(job, plan, stage, io, running)
                        : findOrWriteShuffle(job, plan, stage, io, running, shuffle));
    }

    private TaskOutput findOrWriteResult(
            JobDefinition job, StoredPlan plan, Stage stage, TaskIo io, RunningTask running) throws Exception {
        String stem = OutputNames.stem(
                assignment.task(), plan.tasks(stage.number()), job.settings().usesHadoopFileNames());
        KeptTask kept = kept(job, plan, stage, null);
        TaskOutput found = kept == null ? null : kept.findResult(result, stem);
        return found != null ? found : counted(writeResult(job, io, running, stem, kept), running);
    }

    private TaskOutput findOrWriteShuffle(
            JobDefinition job, StoredPlan plan, Stage stage, TaskIo io, RunningTask running, Exchange<?, ?> shuffle)
            throws Exception {
        Partitioning partitioning = partitioning(job, stage, shuffle, plan);
        KeptTask kept = kept(job, plan, stage, partitioning);
        TaskOutput found = kept == null ? null : kept.findShuffle(data, partitioning.count());
        return found != null ? found : counted(writeShuffle(job, io, shuffle, partitioning, kept), running);
    }

    private @Nullable KeptTask kept(
            JobDefinition job, StoredPlan plan, Stage stage, @Nullable Partitioning partitioning) {
        return job.settings().hasUnits() ? null : KeptTask.of(assignment, resources, plan, stage, partitioning);
    }

    private TaskOutput counted(TaskOutput stored, RunningTask running) {
        return output(stored, resources.counters().all(), running.reader().skipped());
    }

    private TaskOutput writeResult(
            JobDefinition job, TaskIo io, RunningTask running, String stem, @Nullable KeptTask kept) throws Exception {
        List<StagedPart> parts = result.write(job, io, stem);
        try {
            TaskOutput stored = result.report(parts, running.extraFiles());
            if (kept != null) {
                kept.keepResult(stem, parts, running.extraFiles());
            }
            return stored;
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    /** Removes what the execution has stored, and returns the result for what it threw. */
    TaskResult fail(Throwable thrown) {
        // An interrupt would close each channel that the clean-up opens.
        Thread.interrupted();
        URI storedLog = null;
        try {

            result.delete();
            storedLog = storeLog();
            String misfit = defined == null ? null : defined.misfit();
            if (misfit != null && assignment.plan() != null) {
                EarlierPlans.noteWrongGuess(resources.storage(), assignment.plan(), misfit);
            }
        } catch (IOException | RuntimeException e) {
            thrown.addSuppressed(e);
        }
        if (resources.control().isStopped()) {
            return new TaskResult.Stopped();
        }
        String place = task == null ? "" : task.reader().crashPlace();
        return Failures.toResult(
                Objects.requireNonNullElse(resources.fatalFailure(), thrown),
                place.isEmpty() ? resources.control().place() : place,
                storedLog);
    }

    private TaskResult plan(JobDefinition job, RunningTask running, EarlierPlans earlier, List<URI> excluded)
            throws Exception {
        try (Planner planner = new Planner(assignment, resources, job, running::readWith);
                RunFileWriter file = new RunFileWriter(resources, data)) {
            PlanSummary summary = planner.plan(file, earlier, excluded, settings.clustered());
            KeptTask.keepPlan(assignment, resources, data, job.guesses());
            // What the job counts while its keys are sampled is counted again by the real tasks.
            return new TaskResult.Planned(
                    output(stored(file), resources.counters().own(), List.of()), summary);
        }
    }

    /** The first shuffle of a join decides how both are partitioned. */
    private static Partitioning partitioning(JobDefinition job, Stage stage, Exchange<?, ?> shuffle, StoredPlan plan) {
        Stage receiver = job.receiverOf(stage);
        if (receiver == null) {
            return Partitioning.single();
        }
        StageLayout layout = plan.stage(receiver.number());
        if (layout.tasks() > Partitioning.MAX_PARTITIONS) {
            throw new UsageException("This job cannot cut its input into more than " + Partitioning.MAX_PARTITIONS
                    + " tasks. Raise --split-size.");
        }
        Exchange<?, ?> leader =
                receiver.reads().contains(stage.number()) ? receiver.upstream().get(0) : shuffle;
        return leader.partitioning(layout.tasks(), layout.boundaries());
    }

    private TaskOutput writeShuffle(
            JobDefinition job, TaskIo io, Exchange<?, ?> shuffle, Partitioning partitioning, @Nullable KeptTask kept)
            throws Exception {
        try (RunFileWriter file = new RunFileWriter(resources, data)) {
            long budget = job.settings().shuffleBytes(job.memoryBytes());
            job.around(io, () -> shuffle.produce(io, partitioning, budget, file));
            resources.throwIfFailed();
            file.commit();
            resources.counters().add(Counters.SHUFFLE_RECORDS, file.records());
            resources.counters().add(Counters.SHUFFLE_BYTES, file.plainBytes());
            if (kept != null) {
                kept.keepShuffle(stored(file));
            }
            return stored(file);
        }
    }

    private TaskOutput stored(RunFileWriter file) {
        return new TaskOutput(data, file.bytes(), file.checksum(), file.records(), null, Map.of(), List.of(), null);
    }

    private TaskOutput output(TaskOutput stored, Map<String, Long> counters, List<String> skipped) {
        try {
            return stored.with(counters, skipped, storeLog());
        } catch (IOException e) {
            throw TaskFailure.storage(e);
        }
    }

    private @Nullable URI storeLog() throws IOException {
        return log.store(resources.storage(), assignment.log()) ? assignment.log() : null;
    }
}
