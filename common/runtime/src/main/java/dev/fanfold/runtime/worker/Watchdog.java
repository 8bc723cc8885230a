package dev.fanfold.runtime.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanfold.engine.failure.Failures;
import dev.fanfold.storage.DaemonThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends a process that jobs' code has {@linkplain Harm harmed}, with a failure, once its worker has told the coordinator
 * why. It acts only in a process whose main thread has {@linkplain #adopt adopted} it, and so never in a user's program.
 */
public final class Watchdog {
    /** The exit status of a worker that asks to be restarted: {@code EX_SOFTWARE}. */
    public static final int UNFIT_STATUS = 70;

    private static final long TICK_NANOS = MILLISECONDS.toNanos(100);

    /** A process that cannot report its cause by then exits anyway, and its attempts count as lost. */
    private static final long LAST_WORDS_NANOS = SECONDS.toNanos(10);

    /** So that one long collection does not use up the time for last words. */
    private static final int LAST_WORDS_TICKS = 5;

    private static final long SLOW_COLLECTION_MILLIS = 1000;

    /** Half of the default lease. */
    private static final long LEASE_BREAKING_MILLIS = 5000;

    private static final int MAX_RESERVE_BYTES = 4 << 20;
    private static final int UNDECIDED = -1;
    private static final byte[] OUT_OF_MEMORY =
            "fanfold: Out of memory. Keep less in memory, or raise the heap with FANFOLD_JAVA_OPTS=-XmxSIZE.\n"
                    .getBytes(UTF_8);

    private static volatile @Nullable Watchdog adopted;

    private final Role role;
    private final Thread owner = Thread.currentThread();
    private final Thread thread = new DaemonThreads("watchdog").newThread(this::run);
    private final CompletableFuture<Boolean> onGuard = new CompletableFuture<>();
    private volatile @Nullable Worker worker;

    /** Makes room for the last words. */
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve;

    /** Not a {@link Harm}, since there may be no memory for one. */
    private volatile @Nullable String shortage;

    private volatile Harm.@Nullable Exit exit;
    private volatile boolean exitingInOrder;
    private volatile boolean spoken;
    private volatile int ownStatus = UNDECIDED;

    /** What the process is for. */
    public enum Role {
        /** A cluster's worker, which is restarted. */
        WORKER,
        /** The command line, which reports the failure of its one job and then calls {@link #exit}. */
        COMMAND
    }

    private Watchdog(Role role) {
        this.role = role;
    }

    /** Declares that this process is Fanfold's own, and that only the calling thread and signals may end it. */
    public static void adopt(Role role) {
        adopted = new Watchdog(role);
    }

    /** Starts to watch the process for a worker, if it is adopted. No job's code may have run yet. */
    public static void guard(Worker worker) {
        Watchdog watchdog = adopted;
        if (watchdog != null) {
            watchdog.begin(worker);
        }
    }

    /** Ends the process with this status, whatever status a job's thread has asked for. */
    public static void exit(int status) {
        decide(status);
        System.exit(status);
    }

    /** Ends the process at once, without its shutdown hooks. */
    public static void halt(int status) {
        decide(status);
        Runtime.getRuntime().halt(status);
    }

    private static void decide(int status) {
        Watchdog watchdog = adopted;
        if (watchdog != null) {
            watchdog.ownStatus = status;
            LockSupport.unpark(watchdog.thread);
        }
    }

    /** Tells a shutdown hook whether it runs because a job's code has called {@code System.exit}. */
    public static boolean isJobExiting() {
        Watchdog watchdog = adopted;
        return watchdog != null && Exits.callBehindHooks(watchdog.owner) != null;
    }

    /** Raises the alarm if there is a shortage, without taking memory. */
    static void outOfMemory(@Nullable String symptom) {
        Watchdog watchdog = adopted;
        if (watchdog != null && symptom != null && watchdog.shortage == null) {
            watchdog.shortage = symptom;
            watchdog.reserve = null;
            LockSupport.unpark(watchdog.thread);
        }
    }

    /** Raises the alarm if something that was thrown comes from a lack of memory, and returns whether it does. */
    static boolean outOfMemoryIf(Throwable thrown) {
        OutOfMemoryError error = Failures.outOfMemoryIn(thrown);
        outOfMemory(error == null ? null : String.valueOf(error.getMessage()));
        return error != null;
    }

    /**
     * Hears that the coordinator has given up a running attempt. Just after a long collection that means a lost lease,
     * and the task would only fill the next worker's heap as far.
     */
    static void attemptRevoked() {
        Watchdog watchdog = adopted;
        long pauseMillis = watchdog != null && watchdog.role == Role.WORKER ? Heap.recentPauseMillis() : 0;
        if (pauseMillis >= LEASE_BREAKING_MILLIS) {
            outOfMemory("one collection took " + pauseMillis / 1000 + " s, which fanfold.lease does not allow for");
        }
    }

    /** Returns whether the process is harmed, and so about to end. */
    static boolean isAlarmed() {
        Watchdog watchdog = adopted;
        return watchdog != null && !watchdog.exitingInOrder && watchdog.isHarmed();
    }

    private boolean isHarmed() {
        return shortage != null || exit != null;
    }

    private synchronized void begin(Worker guarded) {
        worker = guarded;
        if (!onGuard.isDone()) {
            // The first call loads classes, for which there will be no memory when it counts.
            Failures.outOfMemoryIn(new OutOfMemoryError());
            Thread.setDefaultUncaughtExceptionHandler(Watchdog::uncaught);
            Runtime.getRuntime().addShutdownHook(new Thread(this::hook, "fanfold-watchdog-hook"));
            thread.start();
            onGuard.join();
        }
    }

    private static void uncaught(Thread dying, Throwable thrown) {
        if (!outOfMemoryIf(thrown)) {
            System.err.print("Exception in thread \"" + dying.getName() + "\" ");
            thrown.printStackTrace();
        }
    }

    private void hook() {
        if (ownStatus != UNDECIDED) {
            return;
        }
        Harm.Exit call = Exits.callBehindHooks(owner);
        exitingInOrder = call == null && !isHarmed();
        exit = call == null ? exit : call;
        LockSupport.unpark(thread);
        while (!exitingInOrder) {
            LockSupport.park();
        }
    }

    private void run() {
        synchronized (Exits.haltLock()) {
            onGuard.complete(true);
            watch();
            if (!exitingInOrder) {
                Runtime.getRuntime().halt(isHarmed() ? lastWords() : awaitOwnExit());
            }
        }
        // A job's shutdown hook may never return, and nothing but this would end a worker that has chosen to exit.
        if (role == Role.WORKER && Exits.callOf(owner) != null) {
            for (int ticks = 0; ticks < LAST_WORDS_NANOS / TICK_NANOS; ticks++) {
                LockSupport.parkNanos(TICK_NANOS);
            }
            Runtime.getRuntime().halt(UNFIT_STATUS);
        }
    }

    private void watch() {
        try {
            reserve = new byte
                    [(int) Math.min(MAX_RESERVE_BYTES, Runtime.getRuntime().maxMemory() / 32)];
            Thrashing thrashing = new Thrashing();
            while (!isHarmed() && !exitingInOrder && ownStatus == UNDECIDED) {
                long tickBegan = System.nanoTime();
                Harm.Exit call = Exits.heldUpCall(owner);
                if (call != null) {
                    exit = call;
                } else if (Heap.isHalfFull()
                        && thrashing.check(Heap.read(requireNonNull(worker).workLeft()))) {
                    outOfMemory("the collector takes most of the time");
                } else {
                    LockSupport.parkNanos(TICK_NANOS);
                }
                long tickMillis = NANOSECONDS.toMillis(System.nanoTime() - tickBegan);
                if (tickMillis >= SLOW_COLLECTION_MILLIS && Heap.recentPauseMillis() >= SLOW_COLLECTION_MILLIS) {
                    Heap.growInLongSteps();
                }
            }
        } catch (OutOfMemoryError e) {
            outOfMemoryIf(e);
        }
    }

    /** Lets the shutdown hooks run, unless a job's hook tries to end the process itself, and returns the owner's status. */
    private int awaitOwnExit() {
        while (!Exits.isHeldUp(owner) && Exits.heldUpCall(owner) == null) {
            LockSupport.parkNanos(TICK_NANOS / 500);
        }
        return ownStatus;
    }

    /** Has the worker report, on another thread since the broker may not answer, and returns the exit status. */
    private int lastWords() {
        long deadline = System.nanoTime() + LAST_WORDS_NANOS;
        Thread speaker = null;
        for (int ticks = 0; ticks < LAST_WORDS_TICKS || System.nanoTime() - deadline < 0; ticks++) {
            if (ownStatus != UNDECIDED) {
                return ownStatus;
            }
            if (spoken && role == Role.WORKER) {
                break;
            }
            try {
                if (!spoken && (speaker == null || !speaker.isAlive())) {
                    speaker = new Thread(this::speak, "fanfold-last-words");
                    speaker.start();
                }
            } catch (OutOfMemoryError stillFull) {
                // The code that fills the heap soon runs out too, and lets go.
            }
            LockSupport.parkNanos(TICK_NANOS);
        }
        try {
            System.err.println("fanfold: " + harm().failure("", null).message());
        } catch (OutOfMemoryError stillFull) {
            System.err.write(OUT_OF_MEMORY, 0, OUT_OF_MEMORY.length);
        }
        return role == Role.WORKER ? UNFIT_STATUS : 1;
    }

    private void speak() {
        try {
            requireNonNull(worker).giveUp(harm(), role == Role.WORKER);
            spoken = true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Harm harm() {
        Harm.Exit call = exit;
        return call != null ? call : new Harm.OutOfMemory(requireNonNull(shortage));
    }
}
