package dev.fanfold.cli.client;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Follows a cluster's job to its end. */
public final class JobWatcher {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** A coordinator that has just started needs a moment to hear from its workers. */
    private static final int IDLE_POLLS_BEFORE_NOTICE = 2;

    private JobWatcher() {}

    /** Returns the job once it has ended. Meanwhile it shows progress, and says so when no worker takes tasks. */
    public static JobStatus await(CoordinatorClient client, JobStatus first, Reporter reporter)
            throws InterruptedException {
        return await(client, first, reporter, () -> false);
    }

    /** Also returns the job as it stands, as soon as it is {@code unwanted}. */
    public static JobStatus await(
            CoordinatorClient client, JobStatus first, Reporter reporter, BooleanSupplier unwanted)
            throws InterruptedException {
        JobStatus job = first;
        int idlePolls = 0;
        try {
            while (!job.state().ended() && !unwanted.getAsBoolean()) {
                reporter.progress(job);
                job = client.awaitEnd(job.id(), POLL);
                List<WorkerStatus> workers = needsWorker(job) ? client.workers() : null;
                if (workers == null || workers.stream().anyMatch(JobWatcher::takesTasks)) {
                    idlePolls = 0;
                } else if (++idlePolls == IDLE_POLLS_BEFORE_NOTICE) {
                    reporter.notice(whyIdle(workers));
                }
            }
            return job;
        } catch (CommandException e) {
            if (e.status() != ExitStatus.UNREACHABLE) {
                throw e;
            }
            String next = "\nThe job is kept. 'fanfold wait " + job.id() + "' tells its outcome.";
            throw new CommandException(e.status(), e.getMessage() + next, e.getCause());
        }
    }

    public static boolean takesTasks(WorkerStatus worker) {
        return worker.problem() == null && worker.slots() > 0;
    }

    private static boolean needsWorker(JobStatus job) {
        return (job.state() == JobState.QUEUED || job.state() == JobState.RUNNING)
                && job.stages().stream().allMatch(stage -> stage.running() == 0);
    }

    private static String whyIdle(List<WorkerStatus> workers) {
        if (workers.isEmpty()) {
            return "No worker is connected. The job waits for one. Unless one is being restarted, start one with 'fanfold worker'.";
        }
        WorkerStatus worker = workers.get(0);
        return "No worker takes tasks, so the job waits. " + worker.id() + " says: " + worker.problem();
    }
}
