package dev.fanfold.scheduler;

import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.JobStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A job's sums: over its winners, and over what became of its attempts. */
final class Tally {
    private final Map<String, Long> counters = new HashMap<>();
    private final NavigableSet<Task> skipping = new TreeSet<>();

    long dispatched;
    long failed;
    long lost;
    long backups;
    long recomputed;
    long staleReports;

    void add(Task task, TaskOutput output) {
        count(output, 1);
        if (!output.skipped().isEmpty()) {
            skipping.add(task);
        }
    }

    void subtract(Task task, TaskOutput output) {
        count(output, -1);
        skipping.remove(task);
    }

    private void count(TaskOutput output, int sign) {
        for (Map.Entry<String, Long> counter : output.counters().entrySet()) {
            long sum = counter(counter.getKey()) + sign * counter.getValue();
            if (sum == 0 && sign < 0) {
                counters.remove(counter.getKey());
            } else {
                counters.put(counter.getKey(), sum);
            }
        }
    }

    long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }

    int counterNames() {
        return counters.size();
    }

    Map<String, Long> counters() {
        return new TreeMap<>(counters);
    }

    List<String> skipped() {
        List<String> records = new ArrayList<>();
        for (Task task : skipping) {
            List<String> own = task.requireOutput().skipped();
            records.addAll(own.subList(0, Math.min(own.size(), JobStatus.MAX_SKIPPED - records.size())));
            if (records.size() == JobStatus.MAX_SKIPPED) {
                break;
            }
        }
        return records;
    }

    AttemptTotals attempts() {
        return new AttemptTotals(dispatched, failed, lost, backups, recomputed, staleReports);
    }

    void restore(AttemptTotals totals) {
        dispatched = totals.dispatched();
        failed = totals.failed();
        lost = totals.lost();
        backups = totals.backups();
        recomputed = totals.recomputed();
        staleReports = totals.staleReports();
    }
}
