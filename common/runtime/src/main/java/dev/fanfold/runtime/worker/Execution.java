package dev.fanfold.runtime.worker;

import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One attempt on this worker. The engine runs on a thread of its own while the slot's thread watches, so that user code
 * which ignores a stop costs a thread but not a slot, and an interrupt never reaches the broker's client.
 */
final class Execution {
    private static final long WATCH_MILLIS = 100;
    private static final long STOP_GRACE_MILLIS = 3000;

    /** For a task that has no timeout, since that is meant for the job's work and not for a storage that hangs. */
    private static final Duration MANIFEST_TIMEOUT = Duration.ofMinutes(10);

    /** Made beforehand, since there may be no memory for a better one. */
    private static final TaskResult OUT_OF_MEMORY = new Harm.OutOfMemory("Java heap space").failure("", null);

    final TaskMessage message;
    final TaskControl control;

    /** Why the manifest could not be read. */
    volatile @Nullable Exception manifestFailure;

    /** The log that a task has left when it was stopped for its timeout. */
    volatile @Nullable URI logAtTimeout;

    /** Where its log will be, once the manifest is read. */
    volatile @Nullable URI log;

    /** What {@link LiveLogs} has stored for it. */
    volatile @Nullable URI storedInputs;

    volatile @Nullable URI storedLog;

    private volatile boolean started;
    private volatile boolean hasManifest;
    private volatile long beganNanos;
    private @Nullable Thread thread;
    private @Nullable TaskResult result;
    private TaskResult.@Nullable Failed timedOut;
    private boolean spins;

    Execution(TaskMessage message, TaskControl control) {
        this.message = message;
        this.control = control;
    }

    void markStarted() {
        beganNanos = System.nanoTime();
        started = true;
    }

    void markManifestRead() {
        hasManifest = true;
        control.reportActivity();
    }

    boolean hasStarted() {
        return started;
    }

    long runMillis() {
        return (System.nanoTime() - beganNanos) / 1_000_000;
    }

    boolean isStopped() {
        return control.isStopped();
    }

    synchronized boolean hasEnded() {
        return result != null;
    }

    synchronized boolean hasTimedOut() {
        return timedOut != null;
    }

    /** Returns whether the task has timed out, and has gone on computing in spite of the stop. */
    synchronized boolean spins() {
        return spins;
    }

    /** Returns where the task is, or where it failed. */
    synchronized @Nullable String trace() {
        if (thread != null) {
            return Threads.trace(thread.getStackTrace());
        }
        return result instanceof TaskResult.Failed failed ? failed.trace() : null;
    }

    long beganNanos() {
        return beganNanos;
    }

    Report.Held held(CoordinatorClock clock) {
        boolean waiting = !started;
        return new Report.Held(
                message.attempt(),
                waiting,
                control.progress(),
                control.place(),
                waiting ? null : clock.at(beganNanos),
                storedInputs,
                storedLog);
    }

    synchronized void stop() {
        if (!control.isStopped()) {
            control.stop();
            if (thread != null) {
                thread.interrupt();
            }
        }
    }

    synchronized boolean endsWithin(long millis) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        for (long left = deadline - System.nanoTime();
                result == null && left > 0;
                left = deadline - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return result != null;
    }

    /** Runs the task on the calling thread. */
    void run(Supplier<TaskResult> task, WorkerListener listener) {
        TaskResult outcome = OUT_OF_MEMORY;
        try {
            outcome = attempt(task, listener);
            Watchdog.outOfMemory(control.memoryShortage());
            listener.finished(message.attempt(), outcome, Duration.ofNanos(System.nanoTime() - beganNanos));
        } finally {
            finish(outcome);
        }
    }

    private TaskResult attempt(Supplier<TaskResult> task, WorkerListener listener) {
        try {
            listener.started(message.attempt());
            return attach() ? task.get() : new TaskResult.Stopped();
        } catch (RuntimeException | Error e) {
            return Watchdog.outOfMemoryIf(e)
                    ? OUT_OF_MEMORY
                    : new TaskResult.Failed(
                            FailureKind.ENVIRONMENT,
                            "The task ended with " + e,
                            Threads.trace(e.getStackTrace()),
                            null);
        } finally {
            detach();
        }
    }

    private synchronized boolean attach() {
        thread = Thread.currentThread();
        return !control.isStopped();
    }

    private synchronized void detach() {
        thread = null;
        Thread.interrupted();
    }

    private synchronized void finish(TaskResult outcome) {
        result = outcome;
        notifyAll();
    }

    /**
     * Waits for the task's result, stops a task that is inactive for too long, and gives up on one that does not stop.
     * Time is counted in turns of the loop, so a process that was suspended does not find its tasks timed out.
     */
    synchronized TaskResult watch() throws InterruptedException {
        int activity = control.activity();
        long inactiveMillis = 0;
        long stoppingMillis = 0;
        long cpuNanosAtTimeout = 0;
        while (result == null && stoppingMillis < STOP_GRACE_MILLIS) {
            wait(WATCH_MILLIS);
            int latest = control.activity();
            inactiveMillis = latest == activity ? inactiveMillis + WATCH_MILLIS : 0;
            activity = latest;
            Duration timeout = message.timeout() == null && !hasManifest ? MANIFEST_TIMEOUT : message.timeout();
            if (control.isStopped()) {
                stoppingMillis += WATCH_MILLIS;
            } else if (result == null
                    && timeout != null
                    && Duration.ofMillis(inactiveMillis).compareTo(timeout) >= 0) {
                timedOut = timedOut(timeout);
                cpuNanosAtTimeout = cpuNanos();
                stop();
            }
        }
        if (result instanceof TaskResult.Completed
                || result instanceof TaskResult.Planned
                || (result != null && !control.isStopped())) {
            return result;
        }
        // Any failure after a stop may be the stop's own doing.
        if (timedOut == null) {
            return new TaskResult.Stopped();
        }
        spins = Threads.isBusy(cpuNanos() - cpuNanosAtTimeout, TimeUnit.MILLISECONDS.toNanos(STOP_GRACE_MILLIS));
        return new TaskResult.Failed(timedOut.kind(), timedOut.message(), timedOut.trace(), logAtTimeout);
    }

    private long cpuNanos() {
        return thread == null ? 0 : Threads.cpuNanos(thread);
    }

    private TaskResult.Failed timedOut(Duration timeout) {
        String place = control.place().isEmpty() ? "" : control.place() + ": ";
        String limit = timeout.toMillis() % 1000 == 0 ? timeout.toSeconds() + " s" : timeout.toMillis() + " ms";
        String text = hasManifest
                ? place + "the task neither read nor emitted for " + limit
                        + ". If it needs longer, raise --task-timeout."
                : "Reading " + Locations.display(message.manifest()) + " took longer than " + limit
                        + ". Check that the workers' storage answers.";
        return new TaskResult.Failed(FailureKind.TIMEOUT, text, trace(), null);
    }
}
