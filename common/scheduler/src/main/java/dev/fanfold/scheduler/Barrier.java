package dev.fanfold.scheduler;

import static java.util.Objects.requireNonNull;

import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.scheduler.status.Failure;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stage runs: the earliest that is not complete, once its manifest is stored. Manifests are derived from
 * the rows, so one that is lost is simply written again.
 */
final class Barrier {
    static final int MAX_MANIFEST_FAILURES = 8;

    private final SchedulerSettings settings;
    private final Timers timers;
    private final Journal journal;
    private final FairShare fairShare;
    private final Endings endings;

    Barrier(SchedulerSettings settings, Timers timers, Journal journal, FairShare fairShare, Endings endings) {
        this.settings = settings;
        this.timers = timers;
        this.journal = journal;
        this.fairShare = fairShare;
        this.endings = endings;
    }

    /** Must follow each change to a job's winners. */
    void advance(Job job) {
        Stage first = firstIncomplete(job);
        if (first == null) {
            endings.beginCommit(job);
        } else if (first != job.current) {
            job.current = first;
            freeze(job, first);
        }
        fairShare.reconsider(job);
    }

    private static @Nullable Stage firstIncomplete(Job job) {
        for (Stage stage : job.stages) {
            if (!stage.complete()) {
                return stage;
            }
        }
        return null;
    }

    private void freeze(Job job, Stage stage) {
        Map<Integer, List<Assignment.Winner>> upstream = new TreeMap<>();
        for (int read : stage.reads) {
            upstream.put(read, winners(job.stages.get(read)));
        }
        if (stage.index == 0 && !job.plansSetAside.isEmpty()) {
            upstream.put(0, List.copyOf(job.plansSetAside));
        }
        URI plan = stage.index == 0 ? null : job.planTask().requireOutput().location();
        boolean last = stage.index > 0 && stage == job.lastStage();
        job.manifest = null;
        job.ticket = endings.nextTicket();
        journal.add(new Effect.Freeze(job.jobRun(), job.ticket, stage.index, last, plan, upstream));
    }

    private static List<Assignment.Winner> winners(Stage stage) {
        List<Assignment.Winner> winners = new ArrayList<>(stage.tasks.length);
        for (Task task : stage.tasks) {
            TaskOutput output = task.requireOutput();
            winners.add(new Assignment.Winner(task.winner, output.location(), output.checksum(), output.bytes()));
        }
        return winners;
    }

    void stored(Job job, URI manifest) {
        job.manifest = manifest;
        fairShare.reconsider(job);
    }

    /** The current manifest could not be written, or read. */
    void failed(Job job, String why) {
        if (++job.storageFailures >= MAX_MANIFEST_FAILURES) {
            endings.fail(job, Failure.of(FailureKind.ENVIRONMENT, why));
            return;
        }
        long ticket = endings.nextTicket();
        job.ticket = ticket;
        job.manifest = null;
        fairShare.reconsider(job);
        timers.after(settings.backoffAfter(job.storageFailures), () -> {
            if (job.ticket == ticket) {
                freeze(job, requireNonNull(job.current));
            }
        });
    }
}
