package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.runtime.coordinator.SimulatedStorage.Content;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One execution: it reads what its manifest names, and later writes a file. In a job that resumes it first looks for its
 * result in the earlier run, by the rules of the engine's {@code KeptTask}.
 */
final class SimulatedTask {
    private final List<Content> sources = new ArrayList<>();
    private final SimulatedJob job;
    private final SimulatedEarlierRun earlier;
    private final AttemptId attempt;
    private final Manifest manifest;
    private final Simulation world;
    private int tasks;
    private List<Integer> slices;
    private SimulatedEarlierRun.Entry found;
    private TaskResult.LostInput lost;
    private boolean hasRead;

    SimulatedTask(SimulatedJob job, AttemptId attempt, Manifest manifest, Simulation world) {
        this.job = job;
        this.earlier = world.earlierRun(job.id());
        this.attempt = attempt;
        this.manifest = manifest;
        this.world = world;
    }

    void read() {
        if (hasRead) {
            return;
        }
        hasRead = true;
        Content plan = attempt.stage() == 0 ? null : open(manifest.plan(), 0, 0, 0);
        if (plan == null) {
            return;
        }
        PlanSummary.Stage stage = plan.plan().stages().get(attempt.stage() - 1);
        tasks = stage.tasks();
        slices = job.slices(attempt.stage(), attempt.task(), tasks);
        found = earlier == null ? null : find(stage);
        if (found != null) {
            sources.addAll(found.made().sources());
            return;
        }
        for (int upstream : stage.reads()) {
            List<Assignment.Winner> winners = manifest.upstream().get(upstream);
            for (int task = 0; task < winners.size(); task++) {
                Assignment.Winner winner = winners.get(task);
                if (open(winner.location(), upstream, task, winner.version()) == null) {
                    return;
                }
            }
        }
    }

    private SimulatedEarlierRun.Entry find(PlanSummary.Stage stage) {
        List<Long> checksums = stage.reads().stream()
                .flatMap(upstream -> manifest.upstream().get(upstream).stream())
                .map(Assignment.Winner::checksum)
                .toList();
        return earlier.entries().entrySet().stream()
                .filter(kept -> isThisTask(kept.getKey()))
                .filter(kept -> kept.getKey().upstream().equals(checksums))
                .map(Map.Entry::getValue)
                .filter(this::isUsable)
                .findFirst()
                .orElse(null);
    }

    private boolean isThisTask(SimulatedEarlierRun.Key key) {
        return key.stage() == attempt.stage()
                && key.task() == attempt.task()
                && key.tasks() == tasks
                && key.slices().equals(slices);
    }

    private boolean isUsable(SimulatedEarlierRun.Entry entry) {
        return entry.file() == null
                ? canGoWithoutFile()
                : Content.checksumOf(null, entry.file()) == entry.made().checksum();
    }

    private boolean canGoWithoutFile() {
        return attempt.version() == 1 && !job.isLast(attempt.stage()) && earlier.hadSameInput();
    }

    private Content open(URI name, int stage, int task, int version) {
        Content file = world.storage.read(name);
        if (file == null) {
            lost = new TaskResult.LostInput(stage, task, version, name + " is missing.");
            world.note(world.storage.history(name).keys() == null ? "needed a file that was not kept" : "lost inputs");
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
        if (found != null) {
            return new TaskResult.Completed(reuse());
        }
        if (agenda.fault(0.08)) {
            world.invariants.userCodeFailed(attempt);
            return new TaskResult.Failed(FailureKind.USER_CODE, "The mapper threw.", null, null);
        }
        if (attempt.stage() == 0) {
            PlanSummary plan = earlier != null && earlier.plan() != null ? earlier.plan() : job.plan(agenda);
            return new TaskResult.Planned(store(Content.of(attempt, plan, Map.of(), sources)), plan);
        }
        Map<Integer, Integer> keys = job.compute(attempt.stage(), attempt.task(), tasks, slices, sources, agenda);
        return new TaskResult.Completed(store(Content.of(attempt, null, keys, sources)));
    }

    private TaskOutput reuse() {
        Content content =
                new Content(attempt, null, found.file(), sources, found.made().checksum());
        world.note(found.file() == null ? "reused without a file" : "reused");
        return found.file() == null
                ? output(world.storage.nameOnly(manifest.directory(), content), found.made())
                : store(content);
    }

    private TaskOutput store(Content content) {
        return output(world.storage.write(manifest.directory(), content), content);
    }

    private static TaskOutput output(URI location, Content content) {
        long records = content.keys().size();
        Map<String, Long> counters = Map.of(SimulatedJob.COUNTER, records);
        return new TaskOutput(location, 1, content.checksum(), records, null, counters, List.of(), null);
    }
}
