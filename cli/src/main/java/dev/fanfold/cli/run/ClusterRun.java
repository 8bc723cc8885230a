package dev.fanfold.cli.run;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.CoordinatorClient.Submitted;
import dev.fanfold.cli.client.JobWatcher;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals.Signal;
import dev.fanfold.cli.command.StandardOutput;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.report.Summary;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.local.ResultPrinter;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Sha256;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOBiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on a cluster. Ctrl-C or a closed standard output cancels it; any other end of this process leaves it running. The work is done on a
 * second thread, since Ctrl-C may find it blocked on a pipe or a socket.
 */
final class ClusterRun extends Staging {
    private static final long CANCEL_TIMEOUT_SECONDS = 10;
    private static final Duration PRINT_INTERVAL = Duration.ofMillis(250);

    private final Shell shell;
    private final CoordinatorClient client;
    private final Reporter reporter;
    private final Consumer<String> warnings;
    private final @Nullable ReportFile report;

    /** Taken by whichever comes first, the submission or Ctrl-C. */
    private final AtomicBoolean turn = new AtomicBoolean();

    private final CompletableFuture<String> jobId = new CompletableFuture<>();
    private IOBiConsumer<JobStatus, JobSpec> onSubmission = this::announce;
    private volatile boolean ended;
    private volatile boolean earlier;
    /** The job as it has ended, whether by itself or because this process cancelled it. */
    private volatile @Nullable JobStatus outcome;

    /** {@code warnings} takes what must be told even to a user who has asked for quiet. */
    ClusterRun(
            Shell shell,
            CoordinatorClient client,
            Reporter reporter,
            @Nullable ReportFile report,
            Consumer<String> warnings) {
        super(shell);
        this.warnings = warnings;
        this.shell = shell;
        this.client = client;
        this.reporter = reporter;
        this.report = report;
    }

    /** Names what to do once the job is accepted, in place of saying where it runs. */
    void onSubmission(IOBiConsumer<JobStatus, JobSpec> action) {
        onSubmission = action;
    }

    private void announce(JobStatus job, JobSpec spec) {
        reporter.notice("Job " + job.id() + " on " + client.url());
    }

    /** Returns the job once it is accepted if {@code detach}, and otherwise once its result is printed. */
    JobStatus run(JobRequest request, boolean detach) throws InterruptedException {
        FutureTask<JobStatus> work = new FutureTask<>(() -> {
            JobSpec spec = stage(request);
            JobStatus job = submit(spec);
            return detach ? job : follow(job, spec);
        });
        shell.signals().handle(Signal.INT, () -> work.cancel(true));
        Thread thread = new Thread(work, "cluster-run");
        thread.setDaemon(true);
        thread.start();
        try {
            return work.get();
        } catch (CancellationException e) {
            reporter.close();
            throw new CommandException(ExitStatus.INTERRUPTED, "Interrupted. " + cancel());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw new UncheckedIOException(failure);
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } finally {
            writeReport();
        }
    }

    private void writeReport() throws InterruptedException {
        JobStatus job = outcome;
        if (report != null && job != null) {
            try {
                report.write(client.impatient().history(job));
            } catch (CommandException e) {
                report.giveUp(String.valueOf(e.getMessage()));
            }
        }
    }

    private JobStatus submit(JobSpec spec) throws InterruptedException {
        if (turn.getAndSet(true)) {
            throw new InterruptedException();
        }
        try {
            Submitted answer = client.submit(spec);
            JobStatus job = answer.job();
            earlier = answer.earlier();
            jobId.complete(job.id());
            if (earlier) {
                warnings.accept(describeEarlier(job));
            }
            return job;
        } finally {
            jobId.completeExceptionally(new IOException("The submission was not answered."));
        }
    }

    /** Returns whether the job that {@link #run} gave is an earlier one of the same name. */
    boolean isEarlier() {
        return earlier;
    }

    static boolean hasFinishedTasks(JobStatus job) {
        return job.stages().stream().skip(1).anyMatch(stage -> stage.completed() > 0);
    }

    private static String describeEarlier(JobStatus job) {
        Instant end = job.finishedAt();
        String when = end == null
                ? "It was submitted at " + moment(job.submittedAt()) + " and is " + Summary.state(job) + "."
                : "It ran from " + moment(job.submittedAt()) + " to " + moment(end) + ", "
                        + Units.duration(Duration.between(end, Instant.now())) + " ago.";
        URI output = job.output();
        if (job.state() == JobState.SUCCEEDED
                && output != null
                && Locations.isFile(output)
                && !Files.exists(Locations.toPath(output).resolve(OutputNames.SUCCESS))) {
            when += "\nIts output is no longer in " + Locations.display(output) + ", as seen from this machine.";
        }
        return "Nothing new was started: the name '" + job.name() + "' belongs to the earlier job " + job.id() + ".\n"
                + when + " To run the job anew, give it another --name.";
    }

    private static String moment(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private JobStatus follow(JobStatus submitted, JobSpec spec) throws IOException, InterruptedException {
        onSubmission.accept(submitted, spec);
        ResultPrinter printer = new ResultPrinter(
                client.result(submitted.id()), PRINT_INTERVAL, new ResultStream(shell.out(), reporter, spec));
        JobStatus job;
        try {
            if (submitted.output() == null) {
                printer.start();
            }
            job = JobWatcher.await(client, submitted, reporter, printer::hasFailed);
        } finally {
            printer.stop();
        }
        ended = job.state().ended();
        if (ended) {
            outcome = job;
        }
        reporter.close();
        // An earlier job of the same name has another submitter, who may still want it.
        if (!ended && !earlier) {
            cancelUnread(job);
        }
        boolean hasResult = job.state() == JobState.SUCCEEDED && job.output() == null;
        try {
            printer.finish(hasResult);
        } catch (StandardOutput.ClosedException e) {
            if (!ended) {
                throw e;
            }
        }
        // A named job may be asked for again.
        if (hasResult && job.name() == null) {
            release(job);
        }
        return job;
    }

    private void cancelUnread(JobStatus job) throws InterruptedException {
        try {
            outcome = client.impatient().cancel(job.id());
        } catch (CommandException e) {
            reporter.notice("Job " + job.id() + " is not cancelled: " + e.getMessage());
        }
    }

    private void release(JobStatus job) throws InterruptedException {
        try {
            client.impatient().releaseResult(job.id());
        } catch (CommandException e) {
            reporter.notice("The cluster keeps its copy of the result until it expires: " + e.getMessage());
        }
    }

    /** Cancels the job, if there is one, and returns what became of it. */
    private String cancel() throws InterruptedException {
        if (!turn.getAndSet(true)) {
            return "No job was submitted.";
        }
        if (ended) {
            return "The job had ended; 'fanfold result " + jobId.join() + "' prints its result.";
        }
        try {
            return jobId.thenApplyAsync(this::cancel).get(CANCEL_TIMEOUT_SECONDS, SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return "The coordinator did not answer, so the job may be running. See 'fanfold jobs'.";
        }
    }

    private String cancel(String id) {
        try {
            JobStatus job = client.impatient().cancel(id);
            outcome = job;
            return "Job " + id + " is cancelled." + (hasFinishedTasks(job) ? " " + LocalRun.HOW_TO_RESUME : "");
        } catch (CommandException | InterruptedException e) {
            return "Job " + id + " is not cancelled: " + e.getMessage();
        }
    }

    @Override
    void checkEarly(JobRequest request) throws InterruptedException {
        // Any request shows a wrong address or token.
        client.workers();
    }

    @Override
    URI placeFile(Path file, String sha256) throws IOException, InterruptedException {
        try (FileChannel content = FileChannel.open(file)) {
            return client.upload(content, sha256);
        }
    }

    /** Goes through a file, so that a slow writer cannot time the upload out and a broken upload can be repeated. */
    @Override
    URI placeStream(InputStream content) throws IOException, InterruptedException {
        Path file = Files.createTempFile(shell.temporaryDirectory(), "fanfold-input", null);
        // The name goes as the file is opened, so not even a kill leaves it behind.
        try (FileChannel copy = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE)) {
            return client.upload(copy, Sha256.ofCopy(content, Channels.newOutputStream(copy)));
        }
    }
}
