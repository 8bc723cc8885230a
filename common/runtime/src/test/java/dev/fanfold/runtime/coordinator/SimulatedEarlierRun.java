package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.coordinator.SimulatedStorage.Content;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a job's earlier run has kept. That run was sequential, may have lacked a record, and may not have finished. */
final class SimulatedEarlierRun {
    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private final Agenda agenda;
    private final boolean sameInput;
    private PlanSummary plan;

    /**
     * What a task's result is kept under.
     *
     * @param slices the records that a map reads
     * @param upstream the checksums of the winners that a reducer reads
     */
    record Key(int stage, int task, int tasks, List<Integer> slices, List<Long> upstream) {}

    /**
     * One finished task.
     *
     * @param made what it wrote, and from what
     * @param file what its kept file holds now, or null if that is gone
     */
    record Entry(Content made, Map<Integer, Integer> file) {}

    SimulatedEarlierRun(SimulatedJob job, Agenda agenda) {
        this.agenda = agenda;
        this.plan = job.plan(agenda);
        this.sameInput = agenda.chance(0.6);
        Integer addedSince = sameInput ? null : agenda.oneOf(job.records(1));
        double finished = agenda.oneOf(List.of(0.6, 1.0));
        boolean keptShuffles = agenda.chance(0.5);
        List<List<Content>> written = new ArrayList<>();
        for (PlanSummary.Stage stage : plan.stages()) {
            int number = written.size() + 1;
            List<Content> sources = stage.reads().stream()
                    .flatMap(read -> written.get(read - 1).stream())
                    .toList();
            List<Long> upstream = sources.stream().map(Content::checksum).toList();
            List<Content> files = new ArrayList<>();
            for (int task = 0; task < stage.tasks(); task++) {
                List<Integer> slices = new ArrayList<>(job.slices(number, task, stage.tasks()));
                slices.remove(addedSince);
                Map<Integer, Integer> keys = job.compute(number, task, stage.tasks(), slices, sources, agenda);
                Content made = Content.of(new AttemptId(job.id(), number, task, 0), null, keys, sources);
                files.add(made);
                if (agenda.chance(finished)) {
                    entries.put(
                            new Key(number, task, stage.tasks(), slices, upstream),
                            new Entry(made, keptShuffles || job.isLast(number) ? keys : null));
                }
            }
            written.add(files);
        }
    }

    /** Returns null if it is lost. */
    PlanSummary plan() {
        return plan;
    }

    /** Only the earlier plan can tell. */
    boolean hadSameInput() {
        return plan != null && sameInput;
    }

    Map<Key, Entry> entries() {
        return entries;
    }

    /** Takes the plan, an entry, a file, or a record out of a file. An entry that is damaged counts as missing. */
    void damage() {
        if (entries.isEmpty() || agenda.chance(0.05)) {
            plan = null;
            return;
        }
        Key key = agenda.oneOf(List.copyOf(entries.keySet()));
        Content made = entries.get(key).made();
        switch (agenda.between(0, 2)) {
            case 0 -> entries.remove(key);
            case 1 -> entries.put(key, new Entry(made, null));
            default -> {
                TreeMap<Integer, Integer> truncated = new TreeMap<>(made.keys());
                truncated.pollLastEntry();
                entries.put(key, new Entry(made, truncated));
            }
        }
    }
}
