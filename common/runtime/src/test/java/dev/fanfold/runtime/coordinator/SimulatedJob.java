package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A job whose numbered records pass through every stage, so that its result is right if it holds each exactly once.
 *
 * @param reads for each stage, the stages it reads
 * @param random whether executions send records to random partitions, and plans differ in their numbers of tasks
 * @param deadly whether its first map task kills every worker that runs it
 */
record SimulatedJob(String id, List<List<Integer>> reads, boolean random, boolean deadly, JobSpec spec) {
    static final int RECORDS_PER_INPUT = 24;
    static final String COUNTER = "records";

    private static final List<List<List<Integer>>> SHAPES = List.of(
            List.of(List.of()),
            List.of(List.of(), List.of(1)),
            List.of(List.of(), List.of(1), List.of(2)),
            List.of(List.of(), List.of(), List.of(1, 2)));

    static SimulatedJob any(String id, boolean deadly, Agenda agenda) {
        return new SimulatedJob(
                id, agenda.oneOf(SHAPES), agenda.chance(0.6), deadly, Specs.named(id, agenda.between(0, 1)));
    }

    PlanSummary plan(Agenda agenda) {
        List<PlanSummary.Stage> stages = new ArrayList<>();
        for (List<Integer> read : reads) {
            int tasks = random ? agenda.between(1, 6) : 2 + Math.floorMod(id.hashCode() + stages.size(), 5);
            stages.add(new PlanSummary.Stage(read.isEmpty() ? "map" : "reduce", tasks, read));
        }
        return new PlanSummary(stages, false, false, 1, 1, List.of(), null, null);
    }

    /** Returns the records that pass through a stage, in order. */
    List<Integer> records(int stage) {
        List<Integer> read = reads.get(stage - 1);
        return read.isEmpty()
                ? IntStream.range(0, RECORDS_PER_INPUT)
                        .mapToObj(index -> stage * 100 + index)
                        .toList()
                : read.stream().flatMap(upstream -> records(upstream).stream()).toList();
    }

    boolean isLast(int stage) {
        return stage == reads.size();
    }

    /** Returns the input records of a task, which are none for a reducer. */
    List<Integer> slices(int stage, int task, int tasks) {
        return reads.get(stage - 1).isEmpty()
                ? records(stage).stream()
                        .filter(record -> record % tasks == task)
                        .toList()
                : List.of();
    }

    /** Runs a task's code on its slices and its partition of the files, and returns each record's new key. */
    Map<Integer, Integer> compute(
            int stage, int task, int tasks, List<Integer> slices, List<SimulatedStorage.Content> files, Agenda agenda) {
        List<Integer> records = new ArrayList<>(slices);
        for (SimulatedStorage.Content file : files) {
            file.keys().forEach((record, key) -> {
                if (key % tasks == task) {
                    records.add(record);
                }
            });
        }
        Map<Integer, Integer> keys = new TreeMap<>();
        for (int record : records) {
            if (keys.put(record, random ? agenda.between(0, 59) : record / (stage + 1)) != null) {
                throw new AssertionError("A task reads each record once: " + record);
            }
        }
        return keys;
    }

    long recordsInAllStages() {
        return IntStream.rangeClosed(1, reads.size())
                .map(stage -> records(stage).size())
                .sum();
    }
}
