package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.SchedulerSettings;
import dev.fanfold.scheduler.row.Changes;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** One life of a coordinator process: the real event loop and scheduler, on the agenda's one thread. */
final class SimulatedCoordinator implements TaskQueue, CoordinatorListener {
    static final SchedulerSettings SETTINGS = new SchedulerSettings(10_000, 500, 1000, 3_600_000, true);

    final Requests requests;

    private final Map<Long, Report> unacknowledged = new LinkedHashMap<>();
    private final Simulation world;
    private final Agenda agenda;
    private final EventLoop loop;
    private long deliveries;
    private long pausedUntil;
    private boolean batchDue;
    private boolean dead;

    /** Unwinds whatever the process was doing when it died. */
    private static final class Crash extends Error {
        Crash() {
            super(null, null, false, false);
        }
    }

    /** A failure that the simulation made, as opposed to one that it found. */
    private static final class Outage extends RuntimeException {
        Outage() {
            super(null, null, false, false);
        }
    }

    SimulatedCoordinator(Simulation world) {
        this.world = world;
        this.agenda = world.agenda;
        StateStore store = new Store();
        JobFiles files = world.storage.forCoordinator(this::mayCrash);
        Executor threads = work -> later(agenda.fault(0.01) ? agenda.between(1, 5000) : agenda.between(0, 3), work);
        loop = new EventLoop(store, this, files, CoordinatorSettings.DEFAULT, SETTINGS, this, threads, agenda::now);
        requests = new Requests(loop, store, files);
        world.broker.coordinators.add(this);
        agenda.every(Coordinator.TICK_MILLIS, () -> {
            if (!dead) {
                loop.tick();
                wake();
            }
            return !dead;
        });
    }

    private void later(long millis, Runnable action) {
        agenda.after(millis, () -> {
            if (agenda.now() < pausedUntil) {
                later(pausedUntil - agenda.now(), action);
            } else if (!dead) {
                action.run();
                wake();
            }
        });
    }

    private void wake() {
        if (!batchDue && !dead && loop.hasWork()) {
            batchDue = true;
            later(agenda.between(0, 20), this::runBatch);
        }
    }

    private void runBatch() {
        batchDue = false;
        try {
            loop.runBatch();
        } catch (Crash | FencedException e) {
            die();
        }
    }

    void receive(Report report) {
        long tag = deliveries++;
        unacknowledged.put(tag, report);
        loop.receive(report, () -> {
            mayCrash();
            unacknowledged.remove(tag);
        });
        wake();
    }

    void pause(int millis) {
        pausedUntil = agenda.now() + millis;
    }

    /** As when the broker gives up on a silent connection. */
    void disconnect() {
        if (world.broker.coordinators.remove(this)) {
            world.broker.requeue(unacknowledged.values());
        }
    }

    void reconnect() {
        if (!dead && !world.broker.coordinators.contains(this)) {
            world.broker.coordinators.add(this);
        }
    }

    void die() {
        if (!dead) {
            dead = true;
            disconnect();
            world.died(this);
        }
    }

    private void mayCrash() {
        if (dead || agenda.fault(0.001)) {
            die();
            throw new Crash();
        }
    }

    @Override
    public void publish(List<TaskMessage> tasks) throws IOException {
        for (TaskMessage task : tasks) {
            requireBroker();
            world.invariants.published(task.attempt());
            world.broker.publish(task);
        }
    }

    @Override
    public void broadcast(Stop stop) throws IOException {
        requireBroker();
        stop.attempts().forEach(world.invariants::toldToStop);
        world.broker.broadcast(stop);
    }

    @Override
    public void echo(Report.Echo echo) throws IOException {
        requireBroker();
        world.broker.report(echo);
    }

    @Override
    public long depth() throws IOException {
        requireBroker();
        return world.broker.depth();
    }

    @Override
    public List<AttemptId> withdraw() throws IOException {
        requireBroker();
        List<AttemptId> found = world.broker.withdraw();
        requireBroker();
        return found;
    }

    private void requireBroker() throws IOException {
        mayCrash();
        if (!world.broker.isUp()) {
            throw new IOException("Connection refused");
        }
    }

    @Override
    public void problem(String what, Throwable cause) {
        if (!(cause instanceof Outage || cause instanceof IOException)) {
            world.invariants.broken(new AssertionError("The coordinator failed in " + what, cause));
        }
    }

    /** A transaction may fail or be cut short, before or after it has taken effect. */
    private final class Store extends ForwardingStore {
        Store() {
            super(world.rows);
        }

        @Override
        public void commit(Changes changes) {
            checkOwner();
            mayFail();
            world.rows.commit(changes);
            world.invariants.committed(changes);
            mayFail();
        }

        @Override
        public void checkOwner() {
            if (world.owner() != SimulatedCoordinator.this) {
                throw new FencedException("Another coordinator has taken over.");
            }
        }

        private void mayFail() {
            for (int chances = 0; chances < 5; chances++) {
                mayCrash();
            }
            if (agenda.fault(0.005)) {
                throw new Outage();
            }
        }
    }
}
