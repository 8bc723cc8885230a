package dev.fanfold.engine;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.engine.failure.Failures;
import dev.fanfold.engine.failure.LostInputException;
import dev.fanfold.engine.flow.Exchange;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.flow.StageIo;
import dev.fanfold.engine.input.InputReader;
import dev.fanfold.engine.input.ListedInput;
import dev.fanfold.engine.input.ReadAhead;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.kept.KeptUnits;
import dev.fanfold.engine.output.PartPreviews;
import dev.fanfold.engine.plan.StoredPlan;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.shuffle.RemoteRun;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.RunFileReader;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.TaskResult;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a real task's steps their slices or their partition, and reports how far they are. */
final class TaskIo implements StageIo {
    private final Assignment assignment;
    private final TaskResources resources;
    private final StoredPlan plan;
    private final Stage stage;
    private final InputReader reader;
    private final WorkUnits units;
    private long doneWeight;
    private long openedWeight;
    private int openedFiles;

    TaskIo(
            Assignment assignment,
            TaskResources resources,
            StoredPlan plan,
            Stage stage,
            InputReader reader,
            @Nullable PartPreviews previews) {
        this.assignment = assignment;
        this.resources = resources;
        this.plan = plan;
        this.stage = stage;
        this.reader = reader;
        WorkUnits kept = new KeptUnits(assignment, resources);
        this.units = previews == null ? kept : previews.record(assignment.task(), kept, resources);
    }

    @Override
    public TaskResources resources() {
        return resources;
    }

    @Override
    public <T> void readInput(Reading<T> reading, Emitter<T> out) {
        StoredPlan.Share share = plan.share(stage.number(), assignment.task());
        resources.control().reportInputs(share.names());
        double total = (double) share.weight();
        LongConsumer progress = bytes -> resources.control().reportProgress((doneWeight + bytes) / total);
        try (ReadAhead ahead = new ReadAhead(resources, false)) {
            plan.forEachSlice(
                    stage.number(),
                    assignment.task(),
                    slice -> ahead.add(slice, () -> readSlice(slice, reading, out, progress)));
            ahead.finish();
        }
    }

    private <T> void readSlice(Slice slice, Reading<T> reading, Emitter<T> out, LongConsumer progress) {
        try {
            reader.read(slice, reading, out, progress);
        } catch (Exception e) {
            throw Failures.<RuntimeException>unchecked(e);
        }
        doneWeight += slice.bytes() + StoredPlan.FILE_WEIGHT;
        resources.counters().add(Counters.INPUT_BYTES, reading.reports() ? slice.bytes() : 0);
    }

    @Override
    public Run readShuffle(int side) {
        return read(stage.reads().subList(side, side + 1), stage.upstream().get(side));
    }

    @Override
    public Run readShuffles() {
        return read(stage.reads(), stage.upstream().get(0));
    }

    @Override
    public Run readSide(int upstream, Exchange<?, ?> exchange, boolean shared) {
        return exchange.consume(resources, filesOf(upstream, shared, 0));
    }

    @Override
    public Hooks.WholeInput whole(String input) {
        Dependencies dependencies = resources.dependencies();
        return new ListedInput(reader, slices -> {
            long[] seen = {0};
            plan.forEachSlice(input, file -> {
                dependencies.addFiles(input, ++seen[0]);
                slices.accept(file);
            });
            dependencies.addFiles(input, Dependencies.ALL);
        });
    }

    @Override
    public WorkUnits units() {
        return units;
    }

    private Run read(List<Integer> upstreams, Exchange<?, ?> exchange) {
        resources.control().reportPlace("partition " + assignment.task() + " of stage " + upstreams.get(0));
        int total = 0;
        for (int upstream : upstreams) {
            total += winnersOf(upstream).size();
        }
        List<Supplier<Run>> files = new ArrayList<>();
        for (int upstream : upstreams) {
            files.addAll(filesOf(upstream, false, total));
        }
        return exchange.consume(resources, files);
    }

    /** {@code progressFiles} is how many files the task's progress is measured by, or 0 if not by these. */
    private List<Supplier<Run>> filesOf(int upstream, boolean shared, int progressFiles) {
        List<Assignment.Winner> winners = winnersOf(upstream);
        int partition = shared ? 0 : assignment.task();
        int partitions = shared ? 1 : plan.tasks(stage.number());
        List<Supplier<Run>> files = new ArrayList<>();
        for (int task = 0; task < winners.size(); task++) {
            Assignment.Winner winner = winners.get(task);
            int from = task;
            RunFileReader.Observer observer = progressFiles > 0
                    ? new WinnerObserver(upstream, task, winner.version(), progressFiles)
                    : message -> lost(upstream, from, winner.version(), message);
            URI file = winner.location();
            files.add(
                    resources.storage().isRemote(file)
                            ? new RemoteRun(resources, file, winner.bytes(), partition, partitions, observer)
                            : () -> new RunFileReader(resources, file, partition, partitions, observer));
        }
        return files;
    }

    private List<Assignment.Winner> winnersOf(int upstream) {
        return requireNonNull(assignment.upstream().get(upstream));
    }

    @Override
    public boolean isSampling() {
        return false;
    }

    @Override
    public boolean needsStaging() {
        return stage.origin() instanceof Origin.FromFiles origin && reader.needsStaging(origin.reading());
    }

    @Override
    public PairSink stage(PairSink out) {
        return reader.stage(out);
    }

    private static RuntimeException lost(int upstream, int task, int version, String message) {
        return new LostInputException(new TaskResult.LostInput(upstream, task, version, message));
    }

    private final class WinnerObserver implements RunFileReader.Observer {
        private final int upstream;
        private final int task;
        private final int version;
        private final int files;

        WinnerObserver(int upstream, int task, int version, int files) {
            this.upstream = upstream;
            this.task = task;
            this.version = version;
            this.files = files;
        }

        @Override
        public RuntimeException damaged(String message) {
            return lost(upstream, task, version, message);
        }

        @Override
        public void opened(long bytes) {
            synchronized (TaskIo.this) {
                openedWeight += bytes;
                openedFiles++;
            }
        }

        @Override
        public void read(long bytes) {
            doneWeight += bytes;
            // Files that are not open yet are taken to be like those that are.
            double openedShare = Math.min(1, (double) openedFiles / files);
            resources.control().reportProgress(openedShare * doneWeight / openedWeight);
        }
    }
}
