package dev.fanfold.runtime.worker;

import dev.fanfold.engine.TaskEngine;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Blame;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.Reasons;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.manifest.StoredManifests;
import dev.fanfold.runtime.queue.ReportQueue;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the attempts that a queue delivers, and tells the coordinator about them. All methods are thread-safe. */
public final class Worker {
    public static final long HEARTBEAT_MILLIS = 500;

    private static final long RESEND_MILLIS = 250;

    /** A task that ends sooner sends one message and not two: its result tells that it started. */
    private static final long SHORT_TASK_MILLIS = 20;

    /** Long enough for a task to stop or be given up on, and for its report. */
    private static final Duration HAND_BACK_TIME = Duration.ofSeconds(5);

    private final Holdings holdings = new Holdings();
    private final Tenants tenants = new Tenants();
    private final Leftovers leftovers = new Leftovers();
    private final CoordinatorClock clock = new CoordinatorClock();
    private final CountDownLatch gone = new CountDownLatch(1);
    private final String id;
    private final int slotCount;
    private final Slots slots;
    private final TaskEngine engine;
    private final TaskRunner runner;
    private final ReportQueue reports;
    private final WorkerListener listener;
    private volatile @Nullable String problem;

    /** How safely the broker must hold a report before the worker goes on. */
    private enum Care {
        NONE,
        IN_MEMORY,
        ON_DISK
    }

    /**
     * Makes a cluster's worker.
     *
     * @param id no other process has it, not even this worker's next life
     */
    public Worker(
            String id, int slots, TaskEngine engine, Storage storage, ReportQueue reports, WorkerListener listener) {
        this(id, slots, engine, storage, new StoredManifests(storage), reports, listener);
    }

    public Worker(
            String id,
            int slots,
            TaskEngine engine,
            Storage storage,
            Manifests manifests,
            ReportQueue reports,
            WorkerListener listener) {
        this.id = id;
        this.slotCount = slots;
        this.slots = new Slots(slots);
        this.engine = engine;
        this.runner = new TaskRunner(engine, storage, manifests, listener);
        this.reports = reports;
        this.listener = listener;
    }

    /** Starts a thread that sends heartbeats until the worker has drained. */
    public void start() {
        repeat("heartbeat", HEARTBEAT_MILLIS, this::sendHeartbeat);
    }

    /**
     * Starts a thread that stores the logs of running attempts until the worker has drained.
     *
     * @param apart reaches the same objects as the tasks' storage, whose {@linkplain Storage#outages outages} it must not add to
     */
    public void startLiveLogs(Storage apart) {
        LiveLogs logs = new LiveLogs(apart, listener);
        repeat(
                "live-logs",
                LiveLogs.PERIOD_MILLIS,
                () -> logs.refresh(holdings.all().stream()
                        .filter(execution -> execution.hasStarted() && execution.runMillis() >= LiveLogs.PERIOD_MILLIS)
                        .toList()));
    }

    private void repeat(String thread, long pauseMillis, Runnable action) {
        new DaemonThreads(thread)
                .newThread(() -> {
                    try {
                        do {
                            action.run();
                        } while (!gone.await(pauseMillis, TimeUnit.MILLISECONDS));
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                })
                .start();
    }

    /** Takes the copy of a coordinator's echo, which tells the time for this worker's reports. */
    public void hear(Report.Echo echo) {
        clock.heard(echo.sentAtMillis(), System.nanoTime());
    }

    public void sendHeartbeat() {
        send(heartbeat(), Care.NONE);
    }

    private Report.Heartbeat heartbeat() {
        List<Report.Held> held = new ArrayList<>();
        for (Execution execution : holdings.all()) {
            held.add(execution.held(clock));
        }
        return new Report.Heartbeat(id, slotCount, holdings.isDraining() ? "draining" : problem, held, tenants.jobs());
    }

    /**
     * Deals with one delivery, and returns when it may be acknowledged: once the broker has confirmed its report, or
     * the worker has drained. A redelivered attempt is reported and not run, since its first receiver may be alive.
     */
    public void handle(TaskMessage message, boolean redelivered) {
        AttemptId attempt = message.attempt();
        // A task that may kill this process must get its input's name out first.
        Execution execution = new Execution(
                message,
                message.alone() ? new TaskControl(place -> send(heartbeat(), Care.ON_DISK)) : new TaskControl());
        try {
            if (redelivered) {
                deliver(new Report.Redelivered(attempt, id), Care.ON_DISK);
                return;
            }
            switch (id.equals(message.avoid()) ? Holdings.Verdict.HAND_BACK : holdings.take(execution)) {
                case RUN -> {
                    try {
                        runAndReport(execution);
                    } finally {
                        holdings.release(execution);
                    }
                }
                case HAND_BACK -> deliver(handedBack(attempt), Care.ON_DISK);
                case IGNORE -> {}
            }
            stayIfHarmed();
        } catch (InterruptedException e) {
            execution.stop();
            Thread.currentThread().interrupt();
        }
    }

    private void runAndReport(Execution execution) throws InterruptedException {
        try {
            Report report = execute(execution);
            // In a harmed process no result can be trusted, so giveUp speaks for the attempt.
            if (!Watchdog.isAlarmed()) {
                deliver(report, isCheapToRepeat(execution, report) ? Care.IN_MEMORY : Care.ON_DISK);
            }
        } catch (OutOfMemoryError e) {
            Watchdog.outOfMemoryIf(e);
            throw e;
        } finally {
            stayIfHarmed();
        }
    }

    /** Keeps a slot from taking another delivery into a process that is about to end. */
    private void stayIfHarmed() throws InterruptedException {
        if (Watchdog.isAlarmed()) {
            gone.await();
        }
    }

    private Report execute(Execution execution) throws InterruptedException {
        TaskMessage message = execution.message;
        if (!slots.enter(execution)) {
            return handedBack(message.attempt());
        }
        try {
            execution.markStarted();
            Report started = new Report.Started(message.attempt(), id, clock.at(execution.beganNanos()));
            if (message.alone()) {
                send(started, Care.ON_DISK);
            }
            tenants.start(message.attempt(), () -> execution.run(() -> runner.run(execution), listener));
            if (!message.alone() && !execution.endsWithin(SHORT_TASK_MILLIS)) {
                send(started, Care.NONE);
            }
            TaskResult result = execution.watch();
            if (!execution.hasEnded()) {
                leftovers.abandon(execution);
            }
            Exception unreadable = execution.manifestFailure;
            if (unreadable != null) {
                return new Report.ManifestLost(
                        message.attempt(),
                        id,
                        "Worker " + id + " cannot read " + Locations.display(message.manifest()) + ": "
                                + Reasons.of(unreadable) + ". Check that it shares the coordinator's storage.");
            }
            return new Report.Finished(
                    message.attempt(),
                    id,
                    result,
                    execution.runMillis(),
                    execution.spins() ? Blame.CULPRIT : null,
                    clock.at(System.nanoTime()));
        } catch (RejectedExecutionException drained) {
            return handedBack(message.attempt());
        } finally {
            slots.leave(execution);
        }
    }

    private Report handedBack(AttemptId attempt) {
        return new Report.Finished(attempt, id, new TaskResult.Stopped(), 0);
    }

    /** Heartbeats go on naming the attempt meanwhile, so an outage of the broker costs no finished work. */
    private void deliver(Report report, Care care) throws InterruptedException {
        boolean over = false;
        while (!over) {
            over = send(report, care) || gone.await(RESEND_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** A broker takes longer to put a report on its disk than a short task takes to run again, should it restart. */
    private static boolean isCheapToRepeat(Execution execution, Report report) {
        return execution.control.isRepeatable()
                && report instanceof Report.Finished finished
                && finished.result() instanceof TaskResult.Completed
                && finished.runMillis() < SHORT_TASK_MILLIS;
    }

    private boolean send(Report report, Care care) {
        try {
            switch (care) {
                case NONE -> reports.send(report);
                case IN_MEMORY -> reports.sendConfirmedInMemory(report);
                case ON_DISK -> reports.sendConfirmed(report);
            }
            return true;
        } catch (IOException | RuntimeException e) {
            listener.problem("sending a report", e);
            return false;
        }
    }

    /** Stops those of the attempts that run here, and skips the others should they arrive. */
    public void stop(Stop stop) {
        for (AttemptId attempt : stop.attempts()) {
            if (attempt.equals(AttemptId.wholeJob(attempt.jobId()))) {
                unload(attempt.jobId());
                continue;
            }
            Execution execution = holdings.revoke(attempt);
            if (execution != null) {
                if (execution.hasStarted()) {
                    Watchdog.attemptRevoked();
                }
                execution.stop();
            }
        }
        slots.wake();
    }

    private void unload(String jobId) {
        try {
            if (tenants.evict(jobId)) {
                engine.unload(jobId);
            }
        } catch (IOException e) {
            listener.problem("unloading a job's code", e);
        }
    }

    /** Says why this worker takes no tasks, or with null that it takes them again. The caller stops the deliveries. */
    public void setProblem(@Nullable String why) {
        problem = why;
    }

    /** Returns how long the worker has held no attempt. */
    public Duration idleFor() {
        return holdings.idleFor();
    }

    /** Returns how many attempts the worker holds. */
    public int running() {
        return holdings.all().size();
    }

    /**
     * Returns why the worker should drain and be restarted, if threads that jobs have left running call for that. It is
     * due about once a second.
     */
    public Optional<String> checkLeftovers() {
        return leftovers.check(tenants.strays(), System.nanoTime());
    }

    /** Returns the shares of their input that the held attempts have yet to read, added up. */
    double workLeft() {
        double left = 0;
        for (Execution execution : holdings.all()) {
            left += 1 - execution.control.progress();
        }
        return left;
    }

    /** Stops every attempt, tells the coordinator what each had to do with the harm, and leaves without waiting for any. */
    void giveUp(Harm harm, boolean replaceable) throws InterruptedException {
        holdings.beginDrain();
        List<Execution> held = holdings.all();
        held.forEach(Execution::stop);
        Verdicts verdicts =
                new Verdicts(id, harm, replaceable, job -> !leftovers.hasAbandoned() && !engine.holdsCodeBesides(job));
        for (Report report : verdicts.on(held, tenants.latestAttempts())) {
            deliver(report, Care.ON_DISK);
        }
        holdings.releaseAll();
        deliver(new Report.Left(id), Care.IN_MEMORY);
    }

    /** Takes no more attempts, lets those that run finish for up to {@code grace}, hands back the rest, and leaves. */
    public void drain(Duration grace) {
        holdings.beginDrain();
        try {
            for (Execution execution : holdings.all()) {
                if (!execution.hasStarted()) {
                    execution.stop();
                }
            }
            slots.wake();
            holdings.awaitEmpty(grace);
            for (Execution execution : holdings.all()) {
                execution.stop();
            }
            holdings.awaitEmpty(HAND_BACK_TIME);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        gone.countDown();
        tenants.close();
        send(new Report.Left(id), Care.NONE);
    }
}
