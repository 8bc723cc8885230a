package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.Decision;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.Scheduler;
import dev.fanfold.scheduler.SchedulerSettings;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Load;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The state and its inbox. Any thread may post; one thread calls {@link #runBatch}, which applies the waiting events,
 * stores what they changed in one transaction, and only then lets anything be published, acknowledged or answered.
 *
 * <p>When a batch fails, the state is rebuilt from the rows and the batch's events are applied again one at a time. One
 * that then fails on its own is set aside.
 */
final class EventLoop {

    /** Bounds the events of one transaction. */
    private static final int MAX_BATCH = 1000;

    private static final long AMPLE_TASKS_PER_SLOT = 16;
    private static final long GATHER_MILLIS = 5;
    private static final long CHECK_OWNER_MILLIS = 1000;
    private static final long NO_ECHO_DUE = Long.MAX_VALUE;
    private static final String ACK_LANE = "/acks";

    private final BlockingQueue<Event> inbox = new LinkedBlockingQueue<>();
    private final Deque<Event> pending = new ArrayDeque<>();
    private final List<Event> batch = new ArrayList<>();
    private final Map<String, CompletableFuture<JobStatus>> endings = new HashMap<>();
    private final AtomicBoolean tickWaiting = new AtomicBoolean();
    private final StateStore store;
    private final JobFiles files;
    private final SchedulerSettings schedulerSettings;
    private final CoordinatorListener listener;
    private final LongSupplier clock;
    private final long echoSender = ThreadLocalRandom.current().nextLong();
    private final Lanes lanes;
    private final Effects effects;
    private final Housekeeping housekeeping;

    private @Nullable Scheduler scheduler;

    /** How many of the first pending events were in a batch that failed. */
    private int suspects;

    private long ownerCheckedAt;

    /** When the first echo since the last one's return was due, or {@link #NO_ECHO_DUE}. */
    private volatile long echoDueAt = NO_ECHO_DUE;

    private volatile @Nullable Load load;
    private volatile @Nullable Throwable halted;

    EventLoop(
            StateStore store,
            TaskQueue queue,
            JobFiles files,
            CoordinatorSettings settings,
            SchedulerSettings schedulerSettings,
            CoordinatorListener listener,
            Executor threads,
            LongSupplier clock) {
        this.store = store;
        this.files = files;
        this.schedulerSettings = schedulerSettings;
        this.listener = listener;
        this.clock = clock;
        this.lanes = new Lanes(threads, listener, this::haltWith);
        this.effects = new Effects(queue, files, lanes, this::post, echoSender);
        this.housekeeping = new Housekeeping(store, files, lanes, settings, clock);
    }

    void post(Event event) {
        inbox.add(event);
        Throwable cause = halted;
        if (cause != null && inbox.remove(event)) {
            event.setAside(cause);
        }
    }

    /** After an error on another thread, some outcome that a job waits for may never come. */
    private void haltWith(Error error) {
        post(current -> {
            throw error;
        });
    }

    void receive(Report report, Runnable ack) {
        if (report instanceof Report.Echo echo && echo.sender() == echoSender) {
            echoDueAt = NO_ECHO_DUE;
        }
        post(new Event() {
            @Override
            public void apply(Scheduler current) {
                if (!(report instanceof Report.Echo echo) || echo.sender() == echoSender) {
                    current.report(report);
                }
            }

            @Override
            public void stored(Scheduler current) {
                acknowledge();
            }

            @Override
            public void setAside(Throwable cause) {
                acknowledge();
            }

            private void acknowledge() {
                lanes.run(ACK_LANE, "acknowledging a report", ack::run);
            }
        });
    }

    void tick() {
        if (tickWaiting.compareAndSet(false, true)) {
            post(new Event() {
                @Override
                public void apply(Scheduler current) {
                    tickWaiting.set(false);
                    current.tick();
                }

                @Override
                public void stored(Scheduler current) {
                    housekeeping.runIfDue();
                }

                @Override
                public void setAside(Throwable cause) {
                    tickWaiting.set(false);
                }
            });
        }
    }

    /** Returns the load after the last batch, or null while the state is not loaded. */
    @Nullable
    Load load() {
        return load;
    }

    Duration echoOverdue() {
        return Duration.ofMillis(Math.max(0, clock.getAsLong() - echoDueAt));
    }

    Housekeeping housekeeping() {
        return housekeeping;
    }

    /** Returns what completes when a live job has ended. */
    CompletableFuture<JobStatus> ending(String jobId) {
        return endings.computeIfAbsent(jobId, id -> new CompletableFuture<>());
    }

    boolean hasWork() {
        return scheduler == null || !pending.isEmpty() || !inbox.isEmpty();
    }

    void awaitWork() throws InterruptedException {
        if (!hasWork()) {
            pending.add(inbox.take());
        }
        if (canGather()) {
            Thread.sleep(GATHER_MILLIS);
        }
    }

    /** A transaction costs much the same for one report as for twenty, and no slot waits while the queue is long. */
    private boolean canGather() {
        Load last = load;
        return last != null
                && last.slots() > 0
                && last.queued() - pending.size() - inbox.size() >= AMPLE_TASKS_PER_SLOT * last.slots();
    }

    /**
     * Returns false if the batch failed, after which the store should be left alone for a moment.
     *
     * @throws FencedException if this coordinator must stop
     */
    boolean runBatch() {
        inbox.drainTo(pending, Math.max(0, MAX_BATCH - pending.size()));
        boolean alone = suspects > 0;
        Scheduler current;
        Decision decision;
        try {
            current = scheduler != null ? scheduler : recover();
            takeBatch();
            current.advanceTo(clock.getAsLong());
            for (Event event : batch) {
                event.apply(current);
            }
            decision = current.decide();
            persist(decision, batch.size());
        } catch (RuntimeException e) {
            failed(alone, e);
            batch.clear();
            return false;
        }
        for (Effect effect : decision.effects()) {
            if (effect instanceof Effect.Probe && echoDueAt == NO_ECHO_DUE) {
                echoDueAt = clock.getAsLong();
            }
            effects.begin(effect, current);
        }
        load = current.load();
        Changes changes = decision.changes();
        if (changes != null) {
            announce(changes, current);
        }
        for (Event event : batch) {
            finish(event, current);
        }
        batch.clear();
        return true;
    }

    private Scheduler recover() {
        store.checkOwner();
        Scheduler recovered = new Scheduler(schedulerSettings, clock.getAsLong());
        for (StoredJob job : store.loadLive()) {
            recovered.recover(job, files.outputKey(job.job().spec()));
        }
        // A transaction that was reported as failed may have been stored after all.
        for (String awaited : List.copyOf(endings.keySet())) {
            store.job(awaited).ifPresent(this::wakeWaiters);
        }
        scheduler = recovered;
        return recovered;
    }

    private void takeBatch() {
        int most = suspects > 0 ? 1 : MAX_BATCH;
        while (batch.size() < most
                && !pending.isEmpty()
                && (batch.isEmpty() || !pending.element().readsRows())) {
            batch.add(pending.remove());
        }
        suspects = Math.max(0, suspects - 1);
    }

    private void persist(Decision decision, int events) {
        long began = clock.getAsLong();
        Changes changes = decision.changes();
        if (changes != null) {
            store.commit(changes);
            listener.batchCommitted(events, Duration.ofMillis(clock.getAsLong() - began));
            ownerCheckedAt = began;
        } else if (began - ownerCheckedAt >= CHECK_OWNER_MILLIS || stopsAny(decision)) {
            // A coordinator that wakes from a pause would take its successor's attempts for stale ones, and stop them.
            store.checkOwner();
            ownerCheckedAt = began;
        }
    }

    private static boolean stopsAny(Decision decision) {
        for (Effect effect : decision.effects()) {
            if (effect instanceof Effect.Broadcast) {
                return true;
            }
        }
        return false;
    }

    private void failed(boolean alone, RuntimeException cause) {
        scheduler = null;
        load = null;
        if (alone && !batch.isEmpty() && !(cause instanceof FencedException)) {
            listener.problem("applying an event, which is set aside", cause);
            batch.get(0).setAside(cause);
            return;
        }
        for (int index = batch.size() - 1; index >= 0; index--) {
            pending.addFirst(batch.get(index));
        }
        suspects += batch.size();
        if (cause instanceof FencedException) {
            throw cause;
        }
        listener.problem(batch.isEmpty() ? "reading the state" : "storing a batch", cause);
    }

    private void announce(Changes changes, Scheduler current) {
        for (AttemptStatus attempt : changes.attempts()) {
            if (!attempt.state().live()) {
                listener.attemptEnded(attempt);
            }
        }
        for (JobRow job : changes.jobs()) {
            listener.jobChanged(job.status());
            housekeeping.ended(job);
            wakeWaiters(job);
        }
        Set<String> reported = new TreeSet<>();
        for (Changes.StaleReport stale : changes.staleReports()) {
            listener.staleReport(stale.attempt());
            String jobId = stale.attempt().jobId();
            if (reported.add(jobId) && current.status(jobId).isEmpty()) {
                housekeeping.heardFrom(jobId);
            }
        }
    }

    private void wakeWaiters(JobRow job) {
        CompletableFuture<JobStatus> ending = job.status().state().ended() ? endings.remove(job.id()) : null;
        if (ending != null) {
            ending.complete(job.status());
        }
    }

    private void finish(Event event, Scheduler current) {
        try {
            event.stored(current);
        } catch (RuntimeException e) {
            event.setAside(e);
            if (e instanceof FencedException) {
                throw e;
            } else if (!(e instanceof RequestException)) {
                listener.problem("using the store", e);
            }
        }
    }

    /** Stops for good, on the owning thread. Reports that wait are not acknowledged, so the broker keeps them. */
    void halt(Throwable cause) {
        lanes.close();
        load = null;
        halted = cause;
        pending.addAll(batch);
        inbox.drainTo(pending);
        pending.forEach(event -> event.setAside(cause));
        endings.values().forEach(ending -> ending.completeExceptionally(cause));
    }
}
