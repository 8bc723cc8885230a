package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.Onlooker;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals.Registration;
import dev.fanfold.cli.command.Signals.Signal;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.local.LocalRunner;
import dev.fanfold.runtime.local.LocalSettings;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.output.OutputDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Runs a job in this process. */
final class LocalRun extends Staging {
    static final String HOW_TO_RESUME = "What has finished is kept. To go on, run the same command with --resume.";

    private final Shell shell;
    private final Reporter reporter;
    private final LocalRunner runner;
    private int streams;
    private volatile boolean interrupted;

    LocalRun(Shell shell, LocalSettings settings, Reporter reporter, Onlooker onlooker, @Nullable ReportFile report) {
        super(shell);
        this.shell = shell;
        this.reporter = reporter;
        this.runner = new LocalRunner(settings);
        runner.tell(onlooker);
        if (report != null) {
            runner.tellHistory(report::write);
        }
    }

    boolean hasKeptWork() {
        return runner.hasKeptWork();
    }

    /** Returns the job once it has ended and its result is printed. */
    JobStatus run(JobRequest request) throws IOException, InterruptedException {
        // A hang-up must not cancel the job, and the job lives only as long as this process.
        shell.signals().ignore(Signal.HUP);
        Registration onExit = shell.signals().beforeForcedExit(this::interrupt);
        try {
            JobSpec spec = stage(request);
            JobStatus job = runner.run(spec, new ResultStream(shell.out(), reporter, spec), reporter::progress);
            if (interrupted) {
                throw CommandException.silent(ExitStatus.INTERRUPTED);
            }
            return job;
        } catch (IOException e) {
            // Cancelling deletes the result from under its copy.
            if (interrupted) {
                throw CommandException.silent(ExitStatus.INTERRUPTED);
            }
            throw e;
        } finally {
            runner.cancel();
            onExit.close();
        }
    }

    private void interrupt() {
        interrupted = true;
        reporter.close();
        runner.cancel();
        reporter.notice(hasKeptWork() ? "Interrupted. " + HOW_TO_RESUME : "Interrupted.");
    }

    @Override
    void checkEarly(JobRequest request) throws IOException {
        OutputSpec output = request.output();
        // Whether a job that resumes may replace its output is known only once it is staged.
        if (output != null && request.policy().resume() == null) {
            OutputDirectory.of(Storages.standard(), output, "check").check();
        }
    }

    @Override
    URI placeFile(Path file, String sha256) {
        return file.toUri();
    }

    @Override
    URI placeStream(InputStream content) {
        Path copy = runner.directory().resolve("input-" + streams++);
        try {
            Files.copy(content, copy);
        } catch (IOException e) {
            throw new CommandException(
                    ExitStatus.FAILURE,
                    "Cannot copy piped input to " + copy + ": " + LocalFiles.reason(e)
                            + ". Choose a place with --scratch.",
                    e);
        }
        return copy.toUri();
    }
}
