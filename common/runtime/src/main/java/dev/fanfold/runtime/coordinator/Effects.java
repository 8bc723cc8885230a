package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.Reasons;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.scheduler.CommitOutcome;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.Scheduler;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Carries out the scheduler's effects off the owning thread, and posts their outcomes as events. */
final class Effects {
    private static final String BROKER_LANE = "/broker";

    private final TaskQueue queue;
    private final JobFiles files;
    private final Lanes lanes;
    private final Consumer<Event> inbox;
    private final long echoSender;

    /** While the broker blocks one probe, no others pile up behind it. */
    private final AtomicBoolean probing = new AtomicBoolean();

    Effects(TaskQueue queue, JobFiles files, Lanes lanes, Consumer<Event> inbox, long echoSender) {
        this.queue = queue;
        this.files = files;
        this.lanes = lanes;
        this.inbox = inbox;
        this.echoSender = echoSender;
    }

    void begin(Effect effect, Scheduler asker) {
        if (effect instanceof Effect.Publish publish) {
            lanes.run(BROKER_LANE, "publishing tasks", () -> queue.publish(publish.tasks()));
        } else if (effect instanceof Effect.Broadcast broadcast) {
            lanes.run(BROKER_LANE, "telling workers to stop", () -> queue.broadcast(broadcast.stop()));
        } else if (effect instanceof Effect.Probe probe) {
            if (probing.compareAndSet(false, true)) {
                lanes.run(BROKER_LANE, "probing the broker", () -> probe(probe, asker));
            }
        } else if (effect instanceof Effect.Freeze freeze) {
            lanes.run(freeze.job().jobId(), "writing a manifest", () -> freeze(freeze, asker));
        } else if (effect instanceof Effect.Audit audit) {
            lanes.run(audit.job().jobId(), "looking for lost files", () -> {
                Map<Integer, URI> missing = files.missing(audit);
                reply(asker, () -> asker.filesMissing(audit.job().jobId(), audit.stage(), missing));
            });
        } else {
            Effect.Commit commit = (Effect.Commit) effect;
            lanes.run(commit.job().jobId(), "committing an output", () -> {
                CommitOutcome outcome = files.commit(commit);
                reply(asker, () -> asker.commitEnded(commit.job().jobId(), commit.ticket(), outcome));
                if (outcome instanceof CommitOutcome.Unfinished unfinished) {
                    // No failure of the job will ever say why it waits, so the log must.
                    throw new IOException(unfinished.message());
                }
            });
        }
    }

    private void probe(Effect.Probe probe, Scheduler asker) throws IOException {
        try {
            queue.echo(new Report.Echo(echoSender, probe.sentAtMillis()));
            if (probe.withdraw()) {
                List<AttemptId> found = queue.withdraw();
                reply(asker, () -> asker.withdrawn(found, probe.publishedThrough()));
            } else if (probe.publishedThrough() > 0 && queue.depth() == 0) {
                reply(asker, () -> asker.queueSeenEmpty(probe.publishedThrough()));
            }
        } finally {
            probing.set(false);
        }
    }

    private void freeze(Effect.Freeze freeze, Scheduler asker) {
        String jobId = freeze.job().jobId();
        try {
            URI manifest = files.freeze(freeze);
            reply(asker, () -> asker.manifestStored(jobId, freeze.ticket(), manifest));
        } catch (IOException | RuntimeException e) {
            String message = Reasons.of(e);
            reply(asker, () -> asker.manifestFailed(jobId, freeze.ticket(), message));
        }
    }

    /** A scheduler that has been recovered since asks anew for what it needs, and has other tickets. */
    private void reply(Scheduler asker, Runnable outcome) {
        inbox.accept(scheduler -> {
            if (scheduler == asker) {
                outcome.run();
            }
        });
    }
}
