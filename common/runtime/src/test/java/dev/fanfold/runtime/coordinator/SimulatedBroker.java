package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** A broker that loses, repeats, delays and reorders messages, and that restarts and is purged. */
final class SimulatedBroker {
    final List<SimulatedWorker> workers = new ArrayList<>();
    final List<SimulatedCoordinator> coordinators = new ArrayList<>();

    private final Deque<Delivery> tasks = new ArrayDeque<>();
    private final Deque<Report> reports = new ArrayDeque<>();
    private final Agenda agenda;
    private long downUntil;

    record Delivery(TaskMessage message, boolean redelivered) {}

    SimulatedBroker(Agenda agenda) {
        this.agenda = agenda;
    }

    boolean isUp() {
        return agenda.now() >= downUntil;
    }

    void publish(TaskMessage message) {
        carry(() -> tasks.add(new Delivery(message, false)));
    }

    void report(Report report) {
        carry(() -> reports.add(report));
    }

    void broadcast(Stop stop) {
        for (SimulatedWorker worker : workers) {
            carry(() -> worker.stop(stop));
        }
    }

    private void carry(Runnable arrival) {
        if (agenda.fault(0.04)) {
            return;
        }
        for (int copies = agenda.fault(0.04) ? 2 : 1; copies > 0; copies--) {
            agenda.after(agenda.fault(0.04) ? agenda.between(1, 25_000) : 1, () -> {
                if (isUp()) {
                    arrival.run();
                    deliver();
                }
            });
        }
    }

    void requeue(TaskMessage message) {
        tasks.addFirst(new Delivery(message, true));
    }

    void requeue(Collection<Report> unacknowledged) {
        reports.addAll(unacknowledged);
    }

    /** Must follow whatever may give a consumer room. */
    void deliver() {
        while (isUp() && !reports.isEmpty() && !coordinators.isEmpty()) {
            agenda.oneOf(coordinators).receive(reports.remove());
        }
        while (isUp() && !tasks.isEmpty()) {
            List<SimulatedWorker> free =
                    workers.stream().filter(SimulatedWorker::hasFreeSlot).toList();
            if (free.isEmpty()) {
                return;
            }
            agenda.oneOf(free).receive(tasks.remove());
        }
    }

    int depth() {
        return tasks.size();
    }

    List<AttemptId> withdraw() {
        List<AttemptId> found = tasks.stream()
                .filter(delivery -> !delivery.redelivered())
                .map(delivery -> delivery.message().attempt())
                .toList();
        tasks.clear();
        return found;
    }

    void purge() {
        tasks.clear();
        reports.clear();
    }

    void restart(int millis) {
        downUntil = Math.max(downUntil, agenda.now() + millis);
        workers.forEach(SimulatedWorker::loseChannels);
        agenda.after(millis, this::deliver);
    }
}
