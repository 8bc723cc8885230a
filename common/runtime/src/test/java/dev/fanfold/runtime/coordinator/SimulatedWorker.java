package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.worker.Worker;
import java.util.ArrayList;
import java.util.List;

/** Follows the worker's side of the protocol, and dies, pauses, dawdles and overlooks stops. */
final class SimulatedWorker {
    private final List<Slot> held = new ArrayList<>();
    private final String id;
    private final int slots;
    private final Simulation world;
    private final Agenda agenda;
    private final SimulatedBroker broker;
    private long pausedUntil;
    private boolean dead;

    private static final class Slot {
        final TaskMessage message;
        boolean unacknowledged = true;
        boolean started;
        boolean stopped;
        boolean ended;
        long startedAt;

        Slot(TaskMessage message) {
            this.message = message;
        }
    }

    SimulatedWorker(String id, int slots, Simulation world) {
        this.id = id;
        this.slots = slots;
        this.world = world;
        this.agenda = world.agenda;
        this.broker = world.broker;
        broker.workers.add(this);
        agenda.every(Worker.HEARTBEAT_MILLIS, () -> {
            if (!dead && agenda.now() >= pausedUntil) {
                heartbeat();
            }
            return !dead;
        });
    }

    private void heartbeat() {
        List<Report.Held> attempts = new ArrayList<>();
        for (Slot slot : held) {
            attempts.add(new Report.Held(slot.message.attempt(), !slot.started, 0.5, ""));
        }
        broker.report(new Report.Heartbeat(id, slots, null, attempts));
    }

    private void later(long millis, Runnable action) {
        agenda.after(millis, () -> {
            if (agenda.now() < pausedUntil) {
                later(pausedUntil - agenda.now(), action);
            } else if (!dead) {
                action.run();
            }
        });
    }

    boolean hasFreeSlot() {
        return held.size() < slots;
    }

    void receive(SimulatedBroker.Delivery delivery) {
        TaskMessage message = delivery.message();
        if (delivery.redelivered()) {
            later(1, () -> broker.report(new Report.Redelivered(message.attempt(), id)));
            return;
        }
        Slot slot = new Slot(message);
        held.add(slot);
        slot.stopped = id.equals(message.avoid());
        later(1, () -> {
            if (slot.stopped) {
                end(slot, new TaskResult.Stopped());
            }
            admit();
        });
    }

    private void admit() {
        for (Slot slot : List.copyOf(held)) {
            if (!slot.started && !slot.stopped && !slot.ended) {
                if (held.stream().anyMatch(other -> other.started && (other.message.alone() || slot.message.alone()))) {
                    return;
                }
                start(slot);
            }
        }
    }

    private void start(Slot slot) {
        AttemptId attempt = slot.message.attempt();
        Manifest manifest = world.storage.manifest(slot.message.manifest());
        if (manifest == null) {
            finish(slot, new Report.ManifestLost(attempt, id, "The manifest is missing."));
            return;
        }
        slot.started = true;
        slot.startedAt = agenda.now();
        broker.report(new Report.Started(attempt, id));
        SimulatedJob job = world.job(attempt.jobId());
        if (job.deadly() && attempt.stage() == 1 && attempt.task() == 0) {
            later(agenda.between(1, 700), this::die);
            return;
        }
        // What it has read by the time a file vanishes still serves it.
        SimulatedTask task = new SimulatedTask(job, attempt, manifest, world);
        int millis = agenda.fault(0.06) ? agenda.between(5000, 40_000) : agenda.between(1, 2000);
        later(agenda.between(0, millis), task::read);
        later(millis, () -> {
            if (!slot.ended) {
                end(slot, task.write());
            }
        });
    }

    private void end(Slot slot, TaskResult result) {
        finish(
                slot,
                new Report.Finished(
                        slot.message.attempt(), id, result, slot.started ? agenda.now() - slot.startedAt : 0));
    }

    private void finish(Slot slot, Report report) {
        if (!slot.ended) {
            slot.ended = true;
            later(0, () -> sendConfirmed(slot, report));
        }
    }

    private void sendConfirmed(Slot slot, Report report) {
        if (!broker.isUp()) {
            later(250, () -> sendConfirmed(slot, report));
            return;
        }
        broker.report(report);
        later(agenda.between(0, 5), () -> {
            held.remove(slot);
            admit();
            broker.deliver();
        });
    }

    void stop(Stop stop) {
        later(1, () -> {
            for (Slot slot : held) {
                if (stop.attempts().contains(slot.message.attempt()) && !agenda.fault(0.8)) {
                    slot.stopped = true;
                    end(slot, new TaskResult.Stopped());
                }
            }
        });
    }

    void loseChannels() {
        for (Slot slot : held) {
            if (slot.unacknowledged) {
                slot.unacknowledged = false;
                broker.requeue(slot.message);
            }
        }
    }

    void pause(int millis) {
        pausedUntil = agenda.now() + millis;
    }

    void die() {
        dead = true;
        broker.workers.remove(this);
        loseChannels();
        broker.deliver();
        agenda.after(agenda.between(100, 3000), world::addWorker);
    }
}
