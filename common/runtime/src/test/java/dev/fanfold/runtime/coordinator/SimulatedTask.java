package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One execution: it reads what its manifest names, and later writes a file. */
final class SimulatedTask {
    private final List<SimulatedStorage.Content> sources = new ArrayList<>();
    private final List<Integer> records = new ArrayList<>();
    private final SimulatedJob job;
    private final AttemptId attempt;
    private final Manifest manifest;
    private final Simulation world;
    private TaskResult.LostInput lost;
    private boolean hasRead;

    SimulatedTask(SimulatedJob job, AttemptId attempt, Manifest manifest, Simulation world) {
        this.job = job;
        this.attempt = attempt;
        this.manifest = manifest;
        this.world = world;
    }

    void read() {
        if (hasRead) {
            return;
        }
        hasRead = true;
        SimulatedStorage.Content plan = attempt.stage() == 0 ? null : open(manifest.plan(), 0, 0, 0);
        if (plan == null) {
            return;
        }
        PlanSummary.Stage stage = plan.plan().stages().get(attempt.stage() - 1);
        if (stage.reads().isEmpty()) {
            job.records(attempt.stage()).forEach(record -> takeIfMine(record, record, stage));
        }
        for (int upstream : stage.reads()) {
            List<Assignment.Winner> winners = manifest.upstream().get(upstream);
            for (int task = 0; task < winners.size(); task++) {
                SimulatedStorage.Content file = open(
                        winners.get(task).location(),
                        upstream,
                        task,
                        winners.get(task).version());
                if (file == null) {
                    return;
                }
                file.keys().forEach((record, key) -> takeIfMine(record, key, stage));
            }
        }
    }

    private void takeIfMine(int record, int key, PlanSummary.Stage stage) {
        if (key % stage.tasks() == attempt.task()) {
            records.add(record);
        }
    }

    private SimulatedStorage.Content open(URI name, int stage, int task, int version) {
        SimulatedStorage.Content file = world.storage.read(name);
        if (file == null) {
            lost = new TaskResult.LostInput(stage, task, version, name + " is missing.");
        } else {
            sources.add(file);
        }
        return file;
    }

    TaskResult write() {
        read();
        Agenda agenda = world.agenda;
        if (lost != null) {
            return lost;
        }
        if (agenda.fault(0.08)) {
            world.invariants.userCodeFailed(attempt);
            return new TaskResult.Failed(FailureKind.USER_CODE, "The mapper threw.", null, null);
        }
        PlanSummary plan = attempt.stage() == 0 ? job.plan(agenda) : null;
        Map<Integer, Integer> keys = new TreeMap<>();
        for (int record : records) {
            keys.put(record, job.random() ? agenda.between(0, 59) : record / (attempt.stage() + 1));
        }
        long checksum = checksum(plan, keys);
        URI location = world.storage.write(
                manifest.directory(), new SimulatedStorage.Content(attempt, plan, keys, sources, checksum));
        Map<String, Long> counters = Map.of(SimulatedJob.COUNTER, (long) records.size());
        TaskOutput output = new TaskOutput(location, 1, checksum, records.size(), null, counters, List.of(), null);
        return plan == null ? new TaskResult.Completed(output) : new TaskResult.Planned(output, plan);
    }

    private static long checksum(PlanSummary plan, Map<Integer, Integer> keys) {
        long sum = 0;
        for (PlanSummary.Stage stage : plan == null ? List.<PlanSummary.Stage>of() : plan.stages()) {
            sum = sum * 1_000_003 + stage.tasks();
        }
        for (Map.Entry<Integer, Integer> key : keys.entrySet()) {
            sum = (sum * 1_000_003 + key.getKey()) * 1_000_003 + key.getValue();
        }
        return sum;
    }
}
