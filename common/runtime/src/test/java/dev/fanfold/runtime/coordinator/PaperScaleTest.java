package dev.fanfold.runtime.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.scheduler.CommitOutcome;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.status.JobStatus;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/**
 * The size of job that the MapReduce paper calls typical, through the real event loop and the in-memory store. A few
 * attempts straggle or vanish. It prints its rate, for which it counts the time of the simulated workers too.
 */
class PaperScaleTest implements TaskQueue {
    private static final int MAPS = 200_000;
    private static final int REDUCES = 5000;
    private static final int WORKERS = 2000;
    private static final PlanSummary PLAN = new PlanSummary(
            List.of(
                    new PlanSummary.Stage("map", MAPS, List.of()),
                    new PlanSummary.Stage("reduce", REDUCES, List.of(1))),
            false,
            false,
            1,
            1,
            List.of(),
            null,
            null);

    private final Agenda agenda = new Agenda(1);
    private final StateStore rows = new InMemoryStateStore();
    private final Queue<TaskMessage> queue = new ArrayDeque<>();
    private final Queue<Machine> idle = new ArrayDeque<>();
    private final List<Throwable> problems = new ArrayList<>();
    private final List<Effect.Commit> commits = new ArrayList<>();
    private final JobFiles files = new NoFiles();
    private final CoordinatorListener listener = new CoordinatorListener() {
        @Override
        public void problem(String what, Throwable cause) {
            problems.add(cause);
        }
    };
    private final EventLoop loop = new EventLoop(
            rows,
            this,
            files,
            CoordinatorSettings.DEFAULT,
            SimulatedCoordinator.SETTINGS,
            listener,
            work -> agenda.after(0, work),
            agenda::now);
    private long events;

    @Test
    void twoHundredThousandMapsAndFiveThousandReducesOnTwoThousandWorkers() {
        for (int index = 0; index < WORKERS; index++) {
            Machine machine = new Machine("worker-" + index);
            idle.add(machine);
            agenda.after(
                    index % Worker.HEARTBEAT_MILLIS, () -> agenda.every(Worker.HEARTBEAT_MILLIS, machine::heartbeat));
        }
        agenda.every(Coordinator.TICK_MILLIS, () -> {
            loop.tick();
            return true;
        });
        agenda.every(10, loop::runBatch);
        assertThat(new Requests(loop, rows, files).submit("paper", Specs.named("paper", 0), null))
                .isNotDone();

        long began = System.nanoTime();
        long beganCpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        while (commits.isEmpty() && problems.isEmpty()) {
            agenda.step();
        }
        double cpuSeconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - beganCpu) / 1e9;
        double seconds = (System.nanoTime() - began) / 1e9;
        ManagementFactory.getMemoryMXBean().gc();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        JobStatus job = rows.job("paper").orElseThrow().status();
        System.out.printf(
                "%,d events in %.1f s: %,.0f a second, %,.0f a second of the thread's CPU time; %d MiB of live heap; %s%n",
                events, seconds, events / seconds, events / cpuSeconds, heapBytes >> 20, job.attempts());

        assertThat(problems).isEmpty();
        assertThat(commits.get(0).parts()).hasSize(REDUCES);
        assertThat(job.counters()).containsEntry(Counters.OUTPUT_RECORDS, 1L + MAPS + REDUCES);
        assertThat(job.attempts().lost()).isPositive();
        assertThat(job.attempts().backups()).isPositive();
        assertThat(heapBytes).isLessThan(1L << 30);
    }

    private final class Machine {
        private final String id;
        private AttemptId running;

        Machine(String id) {
            this.id = id;
        }

        boolean heartbeat() {
            send(new Report.Heartbeat(
                    id, 1, null, running == null ? List.of() : List.of(new Report.Held(running, false, 0.5, "input"))));
            return true;
        }

        void run(AttemptId attempt) {
            running = attempt;
            send(new Report.Started(attempt, id));
            int millis = agenda.chance(0.002) ? 30_000 : agenda.between(500, 1500);
            agenda.after(millis, () -> {
                if (!agenda.chance(0.001)) {
                    send(new Report.Finished(attempt, id, result(attempt), millis));
                }
                running = null;
                idle.add(this);
                deliver();
            });
        }
    }

    private static TaskResult result(AttemptId attempt) {
        URI location = URI.create("file:///mnt/shared/fanfold/jobs/mxk3v9q2h7d4a-1/" + attempt.stage() + "-"
                + attempt.task() + "-1-5f3a9c1e7b2d4f60");
        Map<String, Long> counters = new HashMap<>(Map.of(
                Counters.INPUT_BYTES,
                64L << 20,
                Counters.SHUFFLE_BYTES,
                1L << 20,
                Counters.SHUFFLE_RECORDS,
                9999L,
                Counters.OUTPUT_RECORDS,
                1L));
        TaskOutput output = new TaskOutput(location, 1 << 20, attempt.task(), 1, null, counters, List.of(), null);
        return attempt.stage() == 0 ? new TaskResult.Planned(output, PLAN) : new TaskResult.Completed(output);
    }

    private void send(Report report) {
        events++;
        loop.receive(report, () -> {});
    }

    private void deliver() {
        while (!queue.isEmpty() && !idle.isEmpty()) {
            idle.remove().run(queue.remove().attempt());
        }
    }

    @Override
    public void publish(List<TaskMessage> tasks) {
        queue.addAll(tasks);
        deliver();
    }

    @Override
    public void broadcast(Stop stop) {}

    @Override
    public void echo(Report.Echo echo) {
        send(echo);
    }

    @Override
    public long depth() {
        return queue.size();
    }

    private final class NoFiles implements JobFiles {
        @Override
        public String outputKey(JobSpec spec) {
            return null;
        }

        @Override
        public URI freeze(Effect.Freeze stage) {
            return URI.create("file:///manifest-" + stage.stage());
        }

        @Override
        public Map<Integer, URI> missing(Effect.Audit audit) {
            return Map.of();
        }

        @Override
        public CommitOutcome commit(Effect.Commit commit) {
            commits.add(commit);
            return new CommitOutcome.Done(null);
        }

        @Override
        public void deleteWork(JobRun job) {}

        @Override
        public void deleteParts(JobRun job) {}

        @Override
        public void deleteLogs(String jobId) {}

        @Override
        public void deleteOrphans(StateStore store) {}
    }
}
