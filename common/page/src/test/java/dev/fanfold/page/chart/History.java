package dev.fanfold.page.chart;

import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.StageStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A made-up job of a plan, a map and a reduce stage. Times are milliseconds from its start. */
public final class History implements AttemptSource {
    private static final List<String> STAGES = List.of("plan", "map", "reduce");

    private final List<AttemptStatus> attempts = new ArrayList<>();
    private final Map<List<Integer>, Integer> versions = new HashMap<>();
    private final String id;
    private final Instant start;
    private final int[] tasks;

    public History(String id, Instant start, int maps, int reduces) {
        this.id = id;
        this.start = start;
        tasks = new int[] {1, maps, reduces};
    }

    /** Runs every task on workers of four slots. One attempt in {@code failOneIn} fails and is tried again. */
    public History runAll(int workers, int failOneIn) {
        Random random = new Random(7);
        long barrier = 0;
        for (int stage = 0; stage < tasks.length; stage++) {
            long[] busy = new long[workers * 4];
            long longest = 0;
            for (int task = 0; task < tasks[stage]; task++) {
                int slot = task % busy.length;
                AttemptState state;
                do {
                    state = random.nextInt(failOneIn) == 0 ? AttemptState.FAILED : AttemptState.SUCCEEDED;
                    long from = barrier + busy[slot];
                    busy[slot] += 200 + random.nextInt(300);
                    add(
                            stage,
                            task,
                            state,
                            "worker-" + slot / 4,
                            from,
                            barrier + busy[slot],
                            1000 + random.nextInt(1000));
                } while (state == AttemptState.FAILED);
                longest = Math.max(longest, busy[slot]);
            }
            barrier += longest;
        }
        return this;
    }

    /** Adds a task's next version, which is a retry unless it is the first. */
    public History add(int stage, int task, AttemptState state, String worker, long from, long to, long bytes) {
        return add(stage, task, state, worker, from, to, bytes, false);
    }

    public History backup(int stage, int task, String worker, long from, long to, long bytes) {
        return add(stage, task, AttemptState.SUCCEEDED, worker, from, to, bytes, true);
    }

    private History add(
            int stage, int task, AttemptState state, String worker, long from, long to, long bytes, boolean backup) {
        int version = versions.merge(List.of(stage, task), 1, Integer::sum);
        Instant finished = state.live() ? null : at(to);
        attempts.add(new AttemptStatus(
                new AttemptId(id, stage, task, version),
                state,
                version > 1 && !backup,
                backup,
                false,
                worker,
                at(from),
                worker == null ? null : at(from),
                finished,
                null,
                bytes / 10,
                bytes,
                null,
                null));
        return this;
    }

    /** Lets the attempt that was added last report too late. */
    public History staleReport(long at) {
        attempts.add(attempts.remove(attempts.size() - 1).withStaleReport(at(at)));
        return this;
    }

    public Instant at(long millis) {
        return start.plusMillis(millis);
    }

    public List<AttemptStatus> attempts() {
        return attempts;
    }

    public JobStatus status(JobState state, String name) {
        List<StageStatus> stages = new ArrayList<>();
        for (int stage = 0; stage < tasks.length; stage++) {
            stages.add(new StageStatus(
                    stage, STAGES.get(stage), tasks[stage], 0, tasks[stage], 1, start, at(1000), 0, 0, 0));
        }
        return new JobStatus(
                id,
                "wordcount",
                null,
                name,
                state,
                0,
                null,
                start,
                start,
                state.ended() ? at(3000) : null,
                1,
                stages,
                1,
                1 << 20,
                Map.of(Counters.INPUT_BYTES, 1L << 20),
                new AttemptTotals(attempts.size(), 0, 0, 0, 0, 0),
                List.of(),
                List.of(),
                0,
                null);
    }

    @Override
    public List<AttemptStatus> read(String jobId, int stage, int fromTask, int toTask) {
        return AttemptSource.of(attempts).read(jobId, stage, fromTask, toTask);
    }
}
