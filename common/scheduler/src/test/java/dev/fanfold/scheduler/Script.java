package dev.fanfold.scheduler;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Plays the coordinator's shell and its workers for one scheduler, so that a test reads as a story. An attempt is named
 * {@code STAGE-TASK#VERSION}, with {@code JOB/} in front unless the job is {@code a}.
 */
final class Script {
    static final long LEASE = 10_000;
    static final long BACKOFF = 500;
    static final long KEEP_SCRATCH = 3_600_000;

    final Map<String, JobRow> jobs = new TreeMap<>();
    final Map<String, TaskRow> tasks = new TreeMap<>();
    final Map<AttemptId, AttemptStatus> attempts = new LinkedHashMap<>();
    final Map<AttemptId, TaskMessage> messages = new HashMap<>();
    final List<Effect.Freeze> manifests = new ArrayList<>();
    final List<Effect.Commit> commits = new ArrayList<>();
    final List<String> stopped = new ArrayList<>();

    /** The messages that the broker holds, oldest first. */
    final List<String> queue = new ArrayList<>();

    Scheduler scheduler;
    int transactions;
    int withdrawals;
    boolean brokerUp = true;
    boolean queueEmpty;
    boolean storageUp = true;
    long now = 1_000_000;

    private final SchedulerSettings settings = new SchedulerSettings(LEASE, BACKOFF, 3, KEEP_SCRATCH, true);
    private final Map<String, Integer> workers = new TreeMap<>();
    private final Map<AttemptId, String> held = new LinkedHashMap<>();
    private final List<String> published = new ArrayList<>();

    Script() {
        scheduler = new Scheduler(settings, now);
    }

    static JobSpec spec(Policy policy, long maxBadRecords) {
        ReadOptions read = new ReadOptions(false, false, "UTF-8", maxBadRecords, 1 << 20);
        return new JobSpec(
                "job",
                null,
                Map.of(),
                URI.create("file:///"),
                List.of(),
                List.of(),
                List.of(),
                read,
                null,
                Parallelism.DEFAULT,
                policy);
    }

    /** Returns stages of these sizes, each of which reads the one before. */
    static PlanSummary chain(boolean sideEffects, int... sizes) {
        List<PlanSummary.Stage> stages = new ArrayList<>();
        for (int size : sizes) {
            stages.add(new PlanSummary.Stage(
                    stages.isEmpty() ? "map" : "reduce", size, stages.isEmpty() ? List.of() : List.of(stages.size())));
        }
        return new PlanSummary(stages, sideEffects, false, 1, 1, List.of(), null, null);
    }

    static AttemptId id(String name) {
        String[] parts = (name.contains("/") ? name : "a/" + name).split("[-/#]", -1);
        return new AttemptId(
                parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
    }

    private static String name(AttemptId id) {
        return id.toString().replaceFirst("^a/", "");
    }

    static TaskOutput output(String attempt, long checksum, Map<String, Long> counters, String... skipped) {
        URI location = URI.create("file:///" + attempt.replace('#', '.'));
        return new TaskOutput(location, 1, checksum, 1, null, counters, List.of(skipped), null);
    }

    /** Starts worker A, and takes job {@code a} through its plan task. */
    void begin(int slots, int... stageSizes) {
        begin(slots, spec(Policy.DEFAULT, 0), chain(false, stageSizes));
    }

    void begin(int slots, JobSpec spec, PlanSummary plan) {
        worker("A", slots);
        submit("a", spec, null);
        published();
        plan("0-0#1", plan, 0);
    }

    void submit(String jobId, JobSpec spec, String outputKey) {
        scheduler.submit(jobId, spec, null, outputKey);
        settle();
    }

    void plan(String attempt, PlanSummary plan, long checksum) {
        finish(attempt, new TaskResult.Planned(output(attempt, checksum, Map.of()), plan), 1000);
    }

    void worker(String id, int slots) {
        workers.put(id, slots);
        heartbeats();
    }

    void kill(String worker) {
        workers.remove(worker);
        held.values().removeIf(worker::equals);
    }

    /** Starts attempts, which the worker's heartbeats name from then on. */
    void start(String worker, String... names) {
        for (String name : names) {
            queue.remove(name);
            held.put(id(name), worker);
            report(new Report.Started(id(name), worker));
        }
    }

    /** Leaves an attempt out of later heartbeats. */
    void silence(String attempt) {
        held.remove(id(attempt));
    }

    void complete(String... names) {
        for (String name : names) {
            completeWithChecksum(name, 0);
        }
    }

    void completeWithChecksum(String attempt, long checksum) {
        finish(attempt, new TaskResult.Completed(output(attempt, checksum, Map.of("rows", 1L))), 1000);
    }

    void fail(String attempt, FailureKind kind) {
        finish(attempt, new TaskResult.Failed(kind, "It broke.", "a trace", null), 1000);
    }

    void findLost(String reader, String source) {
        AttemptId lost = id(source);
        finish(reader, new TaskResult.LostInput(lost.stage(), lost.task(), lost.version(), "A file is gone."), 1000);
    }

    void finish(String attempt, TaskResult result, long runMillis) {
        queue.remove(attempt);
        String worker = held.remove(id(attempt));
        report(new Report.Finished(id(attempt), worker == null ? "A" : worker, result, runMillis));
    }

    void report(Report report) {
        scheduler.report(report);
        settle();
    }

    void endCommit(CommitOutcome outcome) {
        Effect.Commit commit = commits.get(commits.size() - 1);
        scheduler.commitEnded(commit.job().jobId(), commit.ticket(), outcome);
        settle();
    }

    /** Lets time pass, with heartbeats and lease checks four times a second. */
    void advance(long millis) {
        for (long end = now + millis; now < end; ) {
            sleep(250);
            if (brokerUp) {
                heartbeats();
            }
            scheduler.tick();
            settle();
        }
    }

    /** Lets time pass while nothing at all happens. */
    void sleep(long millis) {
        now += millis;
        scheduler.advanceTo(now);
    }

    private void heartbeats() {
        workers.forEach((worker, slots) -> {
            List<Report.Held> own = held.keySet().stream()
                    .filter(attempt -> held.get(attempt).equals(worker))
                    .map(attempt -> new Report.Held(attempt, false, 0.5, "in/" + attempt.task() + ".txt"))
                    .toList();
            report(new Report.Heartbeat(worker, slots, null, own));
        });
    }

    /** Replaces the scheduler by one that knows only the rows. */
    void restart() {
        scheduler = new Scheduler(settings, now);
        jobs.values().stream()
                .filter(job -> !job.status().state().ended())
                .forEach(job -> scheduler.recover(stored(job.id()), null));
        settle();
    }

    void retry(String jobId) {
        scheduler.retry(stored(jobId), null);
        settle();
    }

    void cancel(String jobId) {
        scheduler.cancel(jobId);
        settle();
    }

    private StoredJob stored(String jobId) {
        return new StoredJob(
                jobs.get(jobId),
                tasks.values().stream()
                        .filter(task -> task.jobId().equals(jobId))
                        .toList(),
                attempts.values().stream()
                        .filter(row ->
                                row.id().jobId().equals(jobId) && row.state().live())
                        .toList());
    }

    /** Returns what was published since the last call. */
    List<String> published() {
        List<String> since = List.copyOf(published);
        published.clear();
        return since;
    }

    JobStatus job() {
        return scheduler.status("a").orElseGet(() -> jobs.get("a").status());
    }

    AttemptState stateOf(String attempt) {
        return attempts.get(id(attempt)).state();
    }

    TaskMessage message(String attempt) {
        return messages.get(id(attempt));
    }

    private void settle() {
        Decision decision;
        do {
            decision = scheduler.decide();
            if (decision.changes() != null) {
                store(decision.changes());
            }
            decision.effects().forEach(this::carryOut);
        } while (!decision.effects().isEmpty());
    }

    private void store(Changes changes) {
        transactions++;
        changes.jobs().forEach(job -> jobs.put(job.id(), job));
        changes.tasks().forEach(task -> tasks.put(task.jobId() + "/" + task.stage() + "-" + task.task(), task));
        changes.attempts().forEach(attempt -> attempts.put(attempt.id(), attempt));
    }

    private void carryOut(Effect effect) {
        if (effect instanceof Effect.Publish publish) {
            for (TaskMessage message : publish.tasks()) {
                messages.put(message.attempt(), message);
                published.add(name(message.attempt()));
                queue.add(name(message.attempt()));
            }
        } else if (effect instanceof Effect.Broadcast broadcast) {
            broadcast.stop().attempts().forEach(attempt -> stopped.add(name(attempt)));
        } else if (effect instanceof Effect.Freeze freeze) {
            manifests.add(freeze);
            if (storageUp) {
                scheduler.manifestStored(
                        freeze.job().jobId(), freeze.ticket(), URI.create("file:///manifest-" + manifests.size()));
            } else {
                scheduler.manifestFailed(freeze.job().jobId(), freeze.ticket(), "No space left on device");
            }
        } else if (effect instanceof Effect.Commit commit) {
            commits.add(commit);
        } else if (effect instanceof Effect.Probe probe && brokerUp) {
            scheduler.report(new Report.Echo(0, probe.sentAtMillis()));
            if (probe.withdraw()) {
                withdrawals++;
                List<AttemptId> found = queue.stream().map(Script::id).toList();
                queue.clear();
                scheduler.withdrawn(found, probe.publishedThrough());
            } else if (queueEmpty) {
                scheduler.queueSeenEmpty(probe.publishedThrough());
            }
        }
    }
}
