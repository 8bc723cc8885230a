package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.kept.KeptWork;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.manifest.StoredManifests;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.Scheduler;
import dev.fanfold.scheduler.SchedulerSettings;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.KnownWorker;
import dev.fanfold.scheduler.status.Load;
import dev.fanfold.scheduler.status.Page;
import dev.fanfold.scheduler.status.WorkerStatus;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.served.Grant;
import dev.fanfold.storage.served.PrivateFiles;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs over a store and a queue. All methods are thread-safe. Those that wait for an answer throw {@link
 * RequestException} when the answer is no, or when none comes.
 */
public final class Coordinator implements AutoCloseable {
    /** How often {@link #tick} is due. */
    public static final long TICK_MILLIS = 250;

    public static final int MAX_NAME_CHARS = 200;

    private static final long CLUSTER_BACKOFF_MILLIS = 500;
    private static final long LOCAL_BACKOFF_MILLIS = 10;
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 250;
    private static final long CLOSE_SECONDS = 10;
    private static final Duration CLUSTER_PATIENCE = Duration.ofSeconds(30);

    /** A local run may be suspended for any time, and its store cannot fail. */
    private static final Duration LOCAL_PATIENCE = Duration.ofDays(365);

    private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("coordinator-io"));
    private final JobIds ids = new JobIds();
    private final LongSupplier clock = steadyClock();
    private final StateStore store;
    private final StoredJobFiles files;
    private final CoordinatorListener listener;
    private final Duration patience;
    private final EventLoop loop;
    private final Requests requests;
    private final JobResults results;
    private final LiveGrants grants;
    private final Thread owner;
    private volatile boolean closing;

    private Coordinator(
            StateStore store,
            TaskQueue queue,
            Storage storage,
            StoredJobFiles files,
            CoordinatorSettings settings,
            CoordinatorListener listener,
            boolean local) {
        SchedulerSettings scheduling = new SchedulerSettings(
                settings.lease().toMillis(),
                local ? LOCAL_BACKOFF_MILLIS : CLUSTER_BACKOFF_MILLIS,
                settings.maxLiveJobs(),
                settings.keepScratch().toMillis(),
                !local);
        this.store = store;
        this.files = files;
        this.listener = listener;
        this.patience = local ? LOCAL_PATIENCE : CLUSTER_PATIENCE;
        this.loop = new EventLoop(store, queue, files, settings, scheduling, listener, threads, clock);
        this.requests = new Requests(loop, store, files);
        this.results = new JobResults(store, storage, clock);
        this.grants = new LiveGrants(store, files);
        this.owner = new DaemonThreads("coordinator").newThread(this::run);
    }

    /**
     * Starts a cluster's coordinator, which resumes the store's live jobs.
     *
     * @param scratch a directory that the workers share and that no other cluster uses
     */
    public static Coordinator start(
            StateStore store,
            TaskQueue queue,
            Storage storage,
            URI scratch,
            CoordinatorSettings settings,
            CoordinatorListener listener) {
        return start(store, queue, storage, scratch, null, settings, listener);
    }

    /** As the other, with {@code kept} as a user's own directory of kept work in place of the cluster's. */
    public static Coordinator start(
            StateStore store,
            TaskQueue queue,
            Storage storage,
            URI scratch,
            @Nullable URI kept,
            CoordinatorSettings settings,
            CoordinatorListener listener) {
        Manifests manifests = new StoredManifests(storage);
        StoredJobFiles files = kept == null
                ? new StoredJobFiles(storage, manifests, scratch)
                : new StoredJobFiles(storage, manifests, scratch, new KeptWork(storage, kept, Privacy.OWNER), false);
        return new Coordinator(store, queue, storage, files, settings, listener, false).started();
    }

    /** Starts a coordinator for one worker in this process. It retries sooner, and makes backups only when asked. */
    public static Coordinator startLocal(
            TaskQueue queue,
            Storage storage,
            Manifests manifests,
            URI scratch,
            KeptWork kept,
            CoordinatorListener listener) {
        StoredJobFiles files = new StoredJobFiles(storage, manifests, scratch, kept, true);
        return new Coordinator(
                        new InMemoryStateStore(), queue, storage, files, CoordinatorSettings.DEFAULT, listener, true)
                .started();
    }

    private Coordinator started() {
        owner.start();
        return this;
    }

    /** Tells the time of day, but does not follow when the machine's clock is set. */
    private static LongSupplier steadyClock() {
        long startMillis = System.currentTimeMillis();
        long startNanos = System.nanoTime();
        return () -> startMillis + (System.nanoTime() - startNanos) / 1_000_000;
    }

    private void run() {
        try {
            while (!closing) {
                loop.awaitWork();
                if (!loop.runBatch()) {
                    Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
                }
            }
            loop.halt(new RequestException(RequestException.Reason.UNAVAILABLE, "The coordinator is stopping."));
        } catch (InterruptedException | RuntimeException | Error e) {
            loop.halt(e);
            listener.halted(e);
        }
    }

    /** Takes a report without blocking. {@code ack} runs, in the order of arrival, once its consequences are stored. */
    public void receive(Report report, Runnable ack) {
        loop.receive(report, ack);
    }

    /** Starts a lease check, and whatever else waits on time, without blocking. */
    public void tick() {
        loop.tick();
    }

    /**
     * Accepts a job durably, or finds the one that was submitted under the same name or request key.
     *
     * @throws RefusedException if the job cannot run as asked
     */
    public Submission submit(JobSpec asked, @Nullable String requestKey) {
        JobSpec spec = files.continuing(asked);
        requireShort("name", spec.name());
        requireShort("request key", requestKey);
        Duration timeout = spec.policy().taskTimeout();
        if (spec.policy().attempts() < 1 || (timeout != null && timeout.isNegative())) {
            throw new RefusedException("A task needs at least 1 attempt, and a timeout that is not negative.");
        }
        String id = ids.next(clock.getAsLong());
        OutputSpec output = spec.output();
        if (output != null && requests.earlier(spec, requestKey).isEmpty()) {
            files.checkOutput(id, output);
        }
        return await(requests.submit(id, spec, requestKey));
    }

    private static void requireShort(String what, @Nullable String text) {
        if (text != null && text.length() > MAX_NAME_CHARS) {
            throw new RefusedException(
                    "The " + what + " has " + text.length() + " characters, over the limit of " + MAX_NAME_CHARS + ".");
        }
    }

    /** Cancels a job, unless it has begun to commit. Cancelling it again changes nothing. */
    public JobStatus cancel(String jobId) {
        return await(requests.cancel(jobId));
    }

    /**
     * Runs a failed or cancelled job again under the same id, from its finished tasks if they are still kept.
     *
     * @throws RefusedException if its output may no longer be written
     */
    public JobStatus retry(String jobId) {
        JobRow job = store.job(jobId).orElseThrow(() -> Requests.noSuchJob(jobId));
        OutputSpec output = job.spec().output();
        JobState state = job.status().state();
        if (output != null && (state == JobState.FAILED || state == JobState.CANCELLED)) {
            files.checkOutput(JobRun.of(job).key(), output);
        }
        return await(requests.retry(jobId));
    }

    /** Lets a result in scratch storage go, once its client has copied it. */
    public void releaseResult(String jobId) {
        await(requests.releaseResult(jobId));
    }

    public JobStatus status(String jobId) {
        return await(requests.ask(scheduler -> requests.status(scheduler, jobId)));
    }

    /** Returns a job as soon as it has ended, or as it is after {@code longest}. */
    public JobStatus awaitEnd(String jobId, Duration longest) {
        JobStatus ended = poll(await(requests.watch(jobId)).ended(), longest);
        return ended != null ? ended : status(jobId);
    }

    /** Returns the jobs in one state or in any, newest first. */
    public Page<JobStatus> jobs(@Nullable JobState state, long offset, int limit) {
        return upToDate(store.jobs(state, offset, limit));
    }

    /** Returns stored jobs with the progress that the live ones have made since. */
    public Page<JobStatus> upToDate(Page<JobStatus> stored) {
        return await(requests.ask(scheduler -> new Page<>(
                stored.items().stream()
                        .map(job -> scheduler.status(job.id()).orElse(job))
                        .toList(),
                stored.total())));
    }

    public List<WorkerStatus> workers() {
        return await(requests.ask(Scheduler::workers));
    }

    /** Returns the {@link #workers}, and those that were lost lately. */
    public List<KnownWorker> knownWorkers() {
        return await(requests.ask(Scheduler::knownWorkers));
    }

    /** Returns what a heartbeat last said of an attempt, if that is running. */
    public Optional<Report.Held> activity(AttemptId attempt) {
        return await(requests.ask(scheduler -> scheduler.activity(attempt)));
    }

    /** Returns, without waiting, how long echoes have been due and none has come back through the broker. */
    public Duration echoOverdue() {
        return loop.echoOverdue();
    }

    /** Returns all of a job's attempts, by stage, task and version. */
    public List<AttemptStatus> attempts(String jobId) {
        return store.attempts(jobId, null, AttemptFilter.ALL, 0, Integer.MAX_VALUE)
                .items();
    }

    /** Returns what the workers of each job that has tasks to run need of the storage. */
    public List<Grant> grants(PrivateFiles privateFiles) {
        return grants.current(privateFiles);
    }

    public JobResults results() {
        return results;
    }

    /** Returns the load without waiting; all zero unless the coordinator is {@link #ready}. */
    public Load load() {
        Load load = loop.load();
        return load != null ? load : new Load(0, 0, 0, 0, 0, 0);
    }

    /** Returns whether the state is loaded and the last batch was stored. */
    public boolean ready() {
        return loop.load() != null;
    }

    private <T> T await(CompletableFuture<T> reply) {
        T answer = poll(reply, patience);
        if (answer == null) {
            reply.cancel(false);
            throw unavailable(
                    "The coordinator got no answer from its database in " + patience.toSeconds() + " s.", null);
        }
        return answer;
    }

    private static <T> @Nullable T poll(CompletableFuture<T> reply, Duration longest) {
        try {
            return reply.get(longest.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return null;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RequestException refusal
                    ? refusal
                    : unavailable("The coordinator could not complete the request; its log says why.", e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("Interrupted while waiting for the coordinator.", e);
        }
    }

    private static RequestException unavailable(String message, @Nullable Throwable cause) {
        RequestException unavailable = new RequestException(RequestException.Reason.UNAVAILABLE, message);
        unavailable.initCause(cause);
        return unavailable;
    }

    /** Stops after the batch in hand, and waits a while for I/O that has begun. Live jobs stay in the store. */
    @Override
    public void close() {
        closing = true;
        loop.post(scheduler -> {});
        try {
            if (!Thread.currentThread().equals(owner)) {
                owner.join(TimeUnit.SECONDS.toMillis(CLOSE_SECONDS));
            }
            threads.shutdown();
            threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
