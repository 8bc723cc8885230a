package dev.fanfold.runtime.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.engine.Engine;
import dev.fanfold.engine.EngineSettings;
import dev.fanfold.engine.TaskEngine;
import dev.fanfold.engine.output.PartPreviews;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.JobHistory;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.coordinator.CoordinatorListener;
import dev.fanfold.runtime.kept.KeptWork;
import dev.fanfold.runtime.manifest.InMemoryManifests;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.worker.Watchdog;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.runtime.worker.WorkerListener;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one job in this process. Each run takes a new instance. */
public final class LocalRunner {
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(100);
    private static final Duration PRINT_INTERVAL = Duration.ofMillis(20);

    private final LocalSettings settings;
    private final PartPreviews previews = new PartPreviews();
    private final Storage storage = Storages.standard();
    private final BiFunction<Storage, EngineSettings, TaskEngine> engines;
    private @Nullable RunDirectory directory;
    private boolean runningTasks;
    private Onlooker onlooker = Onlooker.NOBODY;
    private @Nullable Consumer<JobHistory> historian;
    private volatile boolean keptWork;
    private volatile boolean cancelled;
    private volatile @Nullable Throwable fault;

    /** Makes a runner that finds the job by the name in its spec. */
    public LocalRunner(LocalSettings settings) {
        this(settings, (storage, engineSettings) -> new Engine(storage, engineSettings));
    }

    LocalRunner(LocalSettings settings, BiFunction<Storage, EngineSettings, TaskEngine> engines) {
        this.settings = settings;
        this.engines = engines;
    }

    /**
     * Returns the run's private directory, which goes when the run ends or is cancelled or, if the process is killed,
     * when a later run starts.
     *
     * @throws RefusedException if it cannot be made
     */
    public Path directory() {
        return runDirectory().path();
    }

    /** Call this before the run. */
    public void tell(Onlooker listener) {
        onlooker = listener;
    }

    /** Call this before the run. The job's history is handed over however it ends, and {@link #cancel} waits for that. */
    public void tellHistory(Consumer<JobHistory> listener) {
        historian = listener;
    }

    /** Returns whether the run has ended short of success, and has kept work that a later one can resume. */
    public boolean hasKeptWork() {
        return keptWork;
    }

    private KeptWork keptWork() {
        Path kept = settings.kept();
        return new KeptWork(
                storage,
                Locations.asDirectory((kept != null ? kept : directory().resolve("kept")).toUri()),
                Privacy.OWNER);
    }

    private void tidyKept(KeptWork kept, JobStatus job, JobSpec spec, boolean unread) {
        try {
            if (settings.kept() != null) {
                keptWork =
                        job.state() != JobState.SUCCEEDED && kept.keepIfUseful(new JobRun(job.id(), 1, spec), unread);
                kept.all().sweepIfDue(Instant.now(), settings.maxKeptBytes());
            }
        } catch (IOException leftForLater) {
            // The job's outcome stands.
        }
    }

    private synchronized RunDirectory runDirectory() {
        if (directory == null) {
            try {
                directory = RunDirectory.create(settings.scratch(), storage);
            } catch (IOException e) {
                throw unusableScratch(e);
            }
        }
        return directory;
    }

    private RefusedException unusableScratch(IOException cause) {
        return new RefusedException("Cannot use the scratch directory " + settings.scratch() + ": "
                + LocalFiles.reason(cause) + ". Name another with --scratch.");
    }

    /**
     * Runs the job to its end, whatever that is, and deletes its scratch data. A refusal is a failure of the kind {@link
     * FailureKind#USAGE}. An interrupt cancels the job.
     *
     * @param result gets the result if the job has no output directory: that of a map-only job as its tasks or units finish, from another thread
     * @param progress is called on this thread about ten times a second, and when the job has ended
     * @throws IOException if the result could not be copied
     */
    public JobStatus run(JobSpec spec, OutputStream result, Consumer<JobStatus> progress) throws IOException {
        try {
            return runIn(beginTasks(), spec, result, progress);
        } catch (RefusedException e) {
            return neverRan(spec, JobState.FAILED, Failure.of(FailureKind.USAGE, requireNonNull(e.getMessage())));
        } catch (CancellationException e) {
            return neverRan(spec, JobState.CANCELLED, null);
        } catch (RequestException e) {
            return neverRan(
                    spec,
                    JobState.FAILED,
                    Failure.of(FailureKind.ENVIRONMENT, "The run broke down: " + (fault != null ? fault : e)));
        } finally {
            endTasks();
            deleteDirectory();
        }
    }

    private JobStatus runIn(RunDirectory scratch, JobSpec spec, OutputStream result, Consumer<JobStatus> progress)
            throws IOException {
        Manifests manifests = new InMemoryManifests();
        InMemoryQueue queue = new InMemoryQueue(settings.threads());
        TaskEngine engine = engines.apply(
                storage,
                new EngineSettings(
                        settings.memoryBytes() / settings.threads(),
                        scratch.path(),
                        false,
                        onlooker,
                        spec.output() == null ? previews : null));
        KeptWork kept = keptWork();
        Worker worker = new Worker(
                Report.LOCAL_WORKER, settings.threads(), engine, storage, manifests, queue, new WorkerListener() {});
        Watchdog.guard(worker);
        boolean interrupted = false;
        try (Coordinator coordinator =
                Coordinator.startLocal(queue, storage, manifests, scratch.path().toUri(), kept, new Faults())) {
            queue.connect(coordinator, worker);
            JobStatus job = null;
            ResultPrinter printer = null;
            try {
                job = coordinator.submit(spec, null).job();
                // No task is dispatched before the worker's first heartbeat, so nothing is staged yet.
                noteOutput(scratch, new JobRun(job.id(), 1, spec));
                printer = new ResultPrinter(
                        new LocalResult(coordinator.results(), job.id(), previews), PRINT_INTERVAL, result);
                while (!job.state().ended()) {
                    worker.sendHeartbeat();
                    job = step(job, coordinator);
                    progress.accept(job);
                    if (spec.output() == null && !job.state().ended()) {
                        printer.start();
                    }
                    if (printer.hasFailed()) {
                        cancelled = true;
                    }
                    if (Thread.interrupted()) {
                        interrupted = true;
                        cancelled = true;
                    }
                }
            } finally {
                worker.drain(Duration.ZERO);
                queue.close();
                if (engine instanceof Closeable closeable) {
                    closeable.close();
                }
                if (job != null && printer != null) {
                    printer.stop();
                    tidyKept(kept, job, spec, printer.hasFailed());
                    if (historian != null && job.state().ended()) {
                        historian.accept(new JobHistory(job, spec, coordinator.attempts(job.id()), failureLog(job)));
                    }
                }
                endTasks();
            }
            // The shuffle files are deleted meanwhile.
            printer.finish(job.state() == JobState.SUCCEEDED && spec.output() == null);
            return job;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void noteOutput(RunDirectory scratch, JobRun run) {
        OutputSpec output = run.spec().output();
        try {
            if (output != null) {
                scratch.willWrite(output, run.key());
            }
        } catch (IOException e) {
            throw unusableScratch(e);
        }
    }

    private String failureLog(JobStatus job) {
        Failure failure = job.failure();
        URI log = failure == null ? null : failure.log();
        try {
            return log == null ? "" : new String(storage.readAll(log), UTF_8);
        } catch (IOException e) {
            return "(This log cannot be read: " + LocalFiles.reason(e) + ".)";
        }
    }

    /** Returns the job when it has ended, or after one interval. */
    private JobStatus step(JobStatus job, Coordinator coordinator) {
        if (fault != null) {
            throw new RequestException(RequestException.Reason.UNAVAILABLE, "The coordinator has stopped.");
        }
        try {
            if (cancelled && job.state() != JobState.COMMITTING) {
                return coordinator.cancel(job.id());
            }
            coordinator.tick();
            return coordinator.awaitEnd(job.id(), PROGRESS_INTERVAL);
        } catch (RequestException e) {
            if (Thread.currentThread().isInterrupted()) {
                return job;
            }
            if (e.reason() != RequestException.Reason.CONFLICT) {
                throw e;
            }
            return coordinator.status(job.id());
        }
    }

    /** Cancels the run, from any thread, and returns once its scratch data is gone. A commit that has begun is finished. */
    public synchronized void cancel() {
        cancelled = true;
        try {
            while (runningTasks) {
                wait();
            }
            deleteDirectory();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized RunDirectory beginTasks() {
        if (cancelled) {
            throw new CancellationException();
        }
        RunDirectory made = runDirectory();
        runningTasks = true;
        return made;
    }

    private synchronized void endTasks() {
        runningTasks = false;
        notifyAll();
    }

    private synchronized void deleteDirectory() {
        if (directory != null) {
            directory.delete();
        }
    }

    private JobStatus neverRan(JobSpec spec, JobState state, @Nullable Failure failure) {
        Instant now = Instant.now();
        OutputSpec output = spec.output();
        JobStatus job = new JobStatus(
                "local",
                spec.job(),
                spec.script(),
                spec.name(),
                state,
                spec.policy().priority(),
                output == null ? null : output.directory(),
                now,
                null,
                now,
                0,
                List.of(),
                0,
                0,
                Map.of(),
                new AttemptTotals(0, 0, 0, 0, 0, 0),
                List.of(),
                List.of(),
                0,
                failure);
        if (historian != null) {
            historian.accept(new JobHistory(job, spec, List.of(), ""));
        }
        return job;
    }

    private final class Faults implements CoordinatorListener {
        @Override
        public void halted(Throwable cause) {
            fault = cause;
        }
    }
}
