package dev.fanfold.runtime.coordinator;

import dev.fanfold.runtime.store.AttemptFilter;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A cluster under faults for up to a virtual minute, and then healed. The seed decides everything. */
public final class Simulation {
    private static final long MILLIS_TO_FINISH = 600_000;

    final Agenda agenda;
    final SimulatedBroker broker;
    final SimulatedStorage storage;
    final Invariants invariants = new Invariants(this);
    final StateStore rows = new InMemoryStateStore();

    private final Map<String, SimulatedJob> jobs = new LinkedHashMap<>();
    private final Map<String, SimulatedEarlierRun> earlierRuns = new LinkedHashMap<>();
    private final Map<String, Long> noted = new TreeMap<>();
    private SimulatedCoordinator owner;
    private int workersMade;
    private boolean finished;

    private Simulation(long seed) {
        agenda = new Agenda(seed);
        broker = new SimulatedBroker(agenda);
        storage = new SimulatedStorage(agenda);
    }

    /**
     * Runs one seed, and returns the world as it ended.
     *
     * @throws AssertionError naming the seed and the rule that was broken
     */
    public static Simulation run(long seed) {
        Simulation world = new Simulation(seed);
        try {
            world.run();
            return world;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " (replay with -Dsimulation.first=" + seed + " -Dsimulation.seeds=1): "
                            + e.getMessage(),
                    e);
        }
    }

    private void run() {
        agenda.turmoil = agenda.between(1, 10) / 10.0;
        owner = new SimulatedCoordinator(this);
        for (int count = agenda.between(1, 4); count > 0; count--) {
            addWorker();
        }
        for (int count = agenda.between(1, 3); count > 0; count--) {
            SimulatedJob job = SimulatedJob.any("job" + count, count > 1 && agenda.chance(0.05), agenda);
            jobs.put(job.id(), job);
            if (!job.deadly() && agenda.chance(0.4)) {
                earlierRuns.put(job.id(), new SimulatedEarlierRun(job, agenda));
            }
        }
        agenda.every(500, this::strike);
        agenda.every(1000, this::actAsClients);
        int faultyMillis = agenda.between(10_000, 60_000);
        long deadline = agenda.now() + faultyMillis + MILLIS_TO_FINISH;
        agenda.after(faultyMillis, () -> agenda.turmoil = 0);
        while (!finished) {
            agenda.step();
            invariants.throwIfBroken();
            if (agenda.now() > deadline) {
                throw new AssertionError("Jobs finish once the faults end: " + rows.loadLive());
            }
        }
    }

    private boolean strike() {
        if (agenda.fault(0.04) && !broker.workers.isEmpty()) {
            agenda.oneOf(broker.workers).die();
        }
        if (agenda.fault(0.04) && !broker.workers.isEmpty()) {
            agenda.oneOf(broker.workers).pause(agenda.between(500, 25_000));
        }
        if (agenda.fault(0.4)) {
            storage.loseAFile();
        }
        if (agenda.fault(0.3) && !earlierRuns.isEmpty()) {
            agenda.oneOf(List.copyOf(earlierRuns.values())).damage();
        }
        if (agenda.fault(0.01)) {
            broker.purge();
        }
        if (agenda.fault(0.01)) {
            broker.restart(agenda.between(100, 15_000));
        }
        if (agenda.fault(0.015) && owner != null) {
            pauseCoordinator(agenda.between(500, 20_000));
        }
        if (agenda.fault(0.01) && owner != null) {
            owner.requests.cancel(agenda.oneOf(List.copyOf(jobs.keySet()))).isDone();
        }
        return agenda.turmoil > 0;
    }

    /** A standby may take over meanwhile, in which case both run when the pause ends. */
    private void pauseCoordinator(int millis) {
        SimulatedCoordinator sleeper = owner;
        sleeper.pause(millis);
        if (agenda.chance(0.5)) {
            agenda.after(millis / 2, () -> {
                if (owner == sleeper) {
                    sleeper.disconnect();
                    owner = new SimulatedCoordinator(this);
                    agenda.after(millis / 2, sleeper::reconnect);
                }
            });
        }
    }

    /** Each client submits its job until it is accepted, and retries it until it has succeeded. */
    private boolean actAsClients() {
        finished = true;
        for (SimulatedJob job : jobs.values()) {
            JobStatus status = rows.job(job.id()).map(JobRow::status).orElse(null);
            boolean settled = status != null
                    && (job.deadly()
                            ? status.failure() != null
                                    && status.failure().message().startsWith("Workers died")
                            : status.state() == JobState.SUCCEEDED);
            finished &= settled;
            if (!settled && owner != null && agenda.chance(0.5)) {
                if (status == null) {
                    owner.requests.submit(job.id(), job.spec(), null).isDone();
                } else if (status.state().ended()) {
                    owner.requests.retry(job.id()).isDone();
                }
            }
        }
        return true;
    }

    void addWorker() {
        new SimulatedWorker("worker" + ++workersMade, agenda.between(1, 3), this);
        broker.deliver();
    }

    void died(SimulatedCoordinator coordinator) {
        if (owner == coordinator) {
            owner = null;
            agenda.after(agenda.between(10, 8000), () -> owner = new SimulatedCoordinator(this));
        }
    }

    SimulatedCoordinator owner() {
        return owner;
    }

    SimulatedJob job(String id) {
        return jobs.get(id);
    }

    /** Returns null if the job does not resume. */
    SimulatedEarlierRun earlierRun(String jobId) {
        return earlierRuns.get(jobId);
    }

    /** Counts something that tasks did, and that no row shows. */
    void note(String what) {
        noted.merge(what, 1L, Long::sum);
    }

    Map<String, Long> noted() {
        return noted;
    }

    /** Returns every attempt of every job. */
    List<AttemptStatus> attempts() {
        return jobs.keySet().stream()
                .flatMap(id -> rows.attempts(id, null, AttemptFilter.ALL, 0, Integer.MAX_VALUE).items().stream())
                .toList();
    }
}
