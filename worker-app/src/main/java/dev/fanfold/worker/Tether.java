package dev.fanfold.worker;

import dev.fanfold.protocol.TaskResult;
import dev.fanfold.runtime.worker.Watchdog;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Traffic;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/**
 * Ties a worker to the client that has started it over SSH. The client writes a line each second, and the worker ends
 * without them. The worker prints what it has done, for the job's summary.
 */
@Component
class Tether {
    private static final boolean TETHERED = Boolean.parseBoolean(System.getenv("FANFOLD_TETHERED"));

    /** Longer than the client's SSH waits for an answer, so a link that it still trusts loses no worker. */
    private static final long SILENCE_SECONDS = 20;

    private final Traffic traffic;
    private int running;
    private long busySinceNanos;
    private long busyNanos;
    private long tasks;

    Tether(Traffic traffic) {
        this.traffic = traffic;
    }

    /** Starts to listen to standard input, if the worker is tethered. */
    static void hold() {
        if (TETHERED) {
            Semaphore pulses = new Semaphore(0);
            ThreadFactory threads = new DaemonThreads("tether");
            threads.newThread(() -> endAfter(() -> {
                        while (System.in.read() >= 0) {
                            pulses.release();
                        }
                    }))
                    .start();
            threads.newThread(() -> endAfter(() -> {
                        while (pulses.tryAcquire(SILENCE_SECONDS, TimeUnit.SECONDS)) {
                            pulses.drainPermits();
                        }
                    }))
                    .start();
        }
    }

    synchronized void taskStarted() {
        if (running++ == 0) {
            busySinceNanos = System.nanoTime();
        }
    }

    /** Comes before the task's report, so the client has the figures by the time that the job ends. */
    synchronized void taskEnded(TaskResult result) {
        long now = System.nanoTime();
        running--;
        busyNanos += now - busySinceNanos;
        busySinceNanos = now;
        tasks += result instanceof TaskResult.Completed ? 1 : 0;
        if (TETHERED) {
            System.out.println("fanfold-host did " + tasks + " " + traffic.bytesIn() + " " + traffic.bytesOut() + " "
                    + traffic.busyNanos() + " " + busyNanos);
        }
    }

    /** Nobody is left to report to, and the commands' own watchdogs end them. */
    private static void endAfter(Waiting waiting) {
        try {
            waiting.run();
        } catch (IOException | InterruptedException e) {
            // The client is as good as gone.
        }
        Watchdog.halt(0);
    }

    @FunctionalInterface
    private interface Waiting {
        void run() throws IOException, InterruptedException;
    }
}
