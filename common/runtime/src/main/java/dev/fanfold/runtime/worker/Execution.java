package dev.fanfold.runtime.worker;

import dev.fanfold.engine.TaskControl;
import dev.fanfold.engine.TaskEngine;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.scheduler.message.Report;
import dev.fanfold.scheduler.message.TaskMessage;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One attempt on this worker. The engine runs on a thread of its own while the slot's thread watches, so that user code
 * which ignores a stop costs a thread but not a slot, and an interrupt never reaches the broker's client.
 */
final class Execution {
    private static final long WATCH_MILLIS = 100;
    private static final long STOP_GRACE_MILLIS = 3000;
    private static final int TRACE_FRAMES = 40;

    final TaskMessage message;
    final TaskControl control;

    private volatile boolean started;
    private @Nullable Thread thread;
    private @Nullable TaskResult result;
    private boolean abandoned;

    Execution(TaskMessage message, TaskControl control) {
        this.message = message;
        this.control = control;
    }

    void markStarted() {
        started = true;
    }

    boolean hasStarted() {
        return started;
    }

    boolean isStopped() {
        return control.isStopped();
    }

    Report.Held held() {
        return new Report.Held(message.attempt(), !started, control.progress(), control.place());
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
    void run(TaskEngine engine, Assignment assignment, WorkerListener listener, AtomicInteger abandonedThreads) {
        long began = System.nanoTime();
        TaskResult outcome = new TaskResult.Stopped();
        try {
            listener.started(message.attempt());
            if (attach()) {
                outcome = engine.run(assignment, control);
            }
        } catch (RuntimeException | Error e) {
            outcome = new TaskResult.Failed(
                    FailureKind.ENVIRONMENT, "The task ended with " + e, trace(e.getStackTrace()), null);
        }
        detach();
        try {
            listener.finished(message.attempt(), outcome, Duration.ofNanos(System.nanoTime() - began));
        } finally {
            finish(outcome, abandonedThreads);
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

    private synchronized void finish(TaskResult outcome, AtomicInteger abandonedThreads) {
        result = outcome;
        if (abandoned) {
            abandonedThreads.decrementAndGet();
        }
        notifyAll();
    }

    /**
     * Waits for the task's result, stops a task that is inactive for too long, and gives up on one that does not stop.
     * Time is counted in turns of the loop, so a process that was suspended does not find its tasks timed out.
     */
    synchronized TaskResult watch(AtomicInteger abandonedThreads) throws InterruptedException {
        Duration timeout = message.timeout();
        TaskResult.Failed timedOut = null;
        int activity = control.activity();
        long inactiveMillis = 0;
        long stoppingMillis = 0;
        while (result == null && stoppingMillis < STOP_GRACE_MILLIS) {
            wait(WATCH_MILLIS);
            int latest = control.activity();
            inactiveMillis = latest == activity ? inactiveMillis + WATCH_MILLIS : 0;
            activity = latest;
            if (control.isStopped()) {
                stoppingMillis += WATCH_MILLIS;
            } else if (result == null
                    && timeout != null
                    && Duration.ofMillis(inactiveMillis).compareTo(timeout) >= 0) {
                timedOut = timedOut(timeout);
                stop();
            }
        }
        if (result == null) {
            abandoned = true;
            abandonedThreads.incrementAndGet();
        } else if (!control.isStopped()
                || result instanceof TaskResult.Completed
                || result instanceof TaskResult.Planned) {
            return result;
        }
        // Any failure after a stop may be the stop's own doing.
        return timedOut != null ? timedOut : new TaskResult.Stopped();
    }

    private TaskResult.Failed timedOut(Duration timeout) {
        String place = control.place().isEmpty() ? "" : control.place() + ": ";
        String limit = timeout.toMillis() % 1000 == 0 ? timeout.toSeconds() + " s" : timeout.toMillis() + " ms";
        return new TaskResult.Failed(
                FailureKind.TIMEOUT,
                place + "the task neither read nor emitted for " + limit
                        + ". If it needs longer, raise --task-timeout.",
                thread == null ? null : trace(thread.getStackTrace()),
                null);
    }

    private static String trace(StackTraceElement[] frames) {
        return Arrays.stream(frames)
                .limit(TRACE_FRAMES)
                .map(frame -> "\tat " + frame + "\n")
                .collect(Collectors.joining());
    }
}
