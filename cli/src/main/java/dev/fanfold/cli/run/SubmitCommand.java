package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.client.CoordinatorClient.Submitted;
import dev.fanfold.cli.client.CoordinatorOptions;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.MemoryBudget;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.CommandReports;
import dev.fanfold.cli.report.Json;
import dev.fanfold.cli.report.Outcome;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.report.Summary;
import dev.fanfold.cli.report.Summary.Detail;
import dev.fanfold.cli.ssh.HostWork;
import dev.fanfold.cli.ssh.Hosts;
import dev.fanfold.cli.ssh.SshOptions;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.runtime.Values;
import dev.fanfold.runtime.kept.KeptRuns;
import dev.fanfold.runtime.local.LocalSettings;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command that runs a job, here or on a cluster, and tells how it went. Subclasses say which job. */
abstract class SubmitCommand extends Command {
    final JobOptions options = new JobOptions(shell, syntax);

    private final Option<Integer> threads = syntax.option(
            "--threads N", Values.integer(1, 4096), "Tasks at once, here or on each host of --ssh (all cores).");
    private final Option<Long> memory = syntax.option(
            "--memory SIZE",
            Values.size(1, Long.MAX_VALUE),
            "Local runs: the budget for buffers and tables (256m a thread).");
    private final Option<String> scratch =
            syntax.option("--scratch DIR", Parsers::path, "Local runs: where to spill (TMPDIR, or /tmp).");
    private final CoordinatorOptions coordinator = new CoordinatorOptions(shell, syntax);
    private final SshOptions ssh = new SshOptions(shell, syntax);
    private final Option<Boolean> local = syntax.flag("--local", "Run here although FANFOLD_COORDINATOR is set.");
    private final Option<Boolean> detach = syntax.flag("--detach", "Print the job's id, and do not wait for it.");
    private final Option<String> joblog =
            syntax.option("--joblog FILE", Parsers::path, "Local runs: write each command's status and time there.");
    private final Option<String> reportPath = syntax.option(
            "--report FILE", Parsers::path, "Write the job's timeline, skew and failures there, as HTML.");
    private final Option<Boolean> json = syntax.flag("--json", "Print the summary as JSON.");

    SubmitCommand(Shell shell, Syntax syntax) {
        super(shell, syntax);
        syntax.listNextFirst();
    }

    abstract JobRequest request() throws IOException;

    /** Returns what the bar and the summary call the job, or null for its own name. */
    @Nullable
    String title() {
        return null;
    }

    @Override
    public final ExitStatus execute() throws IOException, InterruptedException {
        JobRequest request = request();
        JobStatus job;
        boolean earlier = false;
        boolean resumable;
        List<HostWork> hostWork = List.of();
        try (Reporter reporter = new Reporter(shell, title(), syntax.isQuiet() || json.isGiven())) {
            ReportFile report = reportFile(request, reporter);
            if (ssh.isGiven()) {
                Hosts hosts = hosts(reporter);
                job = new SshRun(shell, hosts, reporter).run(request, localScratch(), maxKeptBytes(), report);
                hostWork = hosts.work();
                resumable = ClusterRun.hasFinishedTasks(job);
            } else if (runsOnCluster()) {
                ClusterRun run = onCluster(reporter, report);
                job = run.run(request, detach.isGiven());
                earlier = run.isEarlier();
                resumable = ClusterRun.hasFinishedTasks(job);
            } else {
                Path log = joblog.isGiven() ? shell.resolve(joblog.get()) : null;
                try (CommandReports commands = new CommandReports(
                        reporter, !json.isGiven(), log, request.policy().resume() != null)) {
                    LocalRun run = new LocalRun(shell, localSettings(), reporter, commands, report);
                    job = run.run(request);
                    resumable = run.hasKeptWork();
                }
            }
        }
        Object answer = earlier ? new Submitted(job, true) : ssh.isGiven() ? new SshRun.Answer(job, hostWork) : job;
        if (detach.isGiven()) {
            shell.println(json.isGiven() ? Json.line(answer) : job.id());
            return ExitStatus.SUCCESS;
        }
        Detail detail = syntax.isVerbose() ? Detail.VERBOSE : syntax.isQuiet() ? Detail.QUIET : Detail.NORMAL;
        String summary = json.isGiven() ? Json.line(answer) : Summary.of(job, title(), detail);
        if (!summary.isEmpty()) {
            shell.err().println(summary);
        }
        if (!json.isGiven() && !syntax.isQuiet() && job.state() == JobState.SUCCEEDED) {
            hostWork.forEach(work -> shell.err().println("  " + work.describe()));
        }
        if (!json.isGiven() && resumable && job.state() != JobState.SUCCEEDED) {
            shell.err().println(LocalRun.HOW_TO_RESUME);
        }
        if (!json.isGiven() && runsOnCluster() && missesAnInputThatIsHere(job, request)) {
            shell.err().println("It exists here, so the workers cannot see it. Put it on storage that they share.");
        }
        return Outcome.of(job);
    }

    private @Nullable ReportFile reportFile(JobRequest request, Reporter reporter) {
        if (!reportPath.isGiven()) {
            return null;
        }
        syntax.refuseBoth(reportPath, detach);
        ReportFile report = new ReportFile(shell, reportPath.get(), reporter);
        report.check(request, joblog.orNull());
        return report;
    }

    private boolean missesAnInputThatIsHere(JobStatus job, JobRequest request) {
        Failure failure = job.failure();
        return failure != null
                && request.inputs().stream()
                        .map(InputSpec::path)
                        .anyMatch(path -> failure.message().contains("The input " + path + " does not exist")
                                && Files.exists(shell.resolve(path)));
    }

    private boolean runsOnCluster() {
        syntax.refuseBoth(local, detach);
        if (local.isGiven() && coordinator.isOnCommandLine()) {
            throw syntax.refuse("--local and --coordinator exclude each other.");
        }
        if (detach.isGiven() && !coordinator.isNamed()) {
            throw syntax.refuse("--detach needs a cluster. Add --coordinator URL.");
        }
        return coordinator.isNamed() && !local.isGiven() && !ssh.isGiven();
    }

    /** A host that is missing is told of even to a user who has asked for quiet. */
    private Hosts hosts(Reporter reporter) {
        for (Option<?> option : List.of(local, detach, joblog)) {
            if (option.isGiven()) {
                throw syntax.refuse(option.name() + " and --ssh exclude each other.");
            }
        }
        if (coordinator.isOnCommandLine()) {
            throw syntax.refuse("--coordinator and --ssh exclude each other.");
        }
        return ssh.hosts(threads.orNull(), memory.orNull(), reporter::passOn);
    }

    private ClusterRun onCluster(Reporter reporter, @Nullable ReportFile report) throws IOException {
        if (joblog.isGiven()) {
            throw syntax.refuse("--joblog is for local runs. On a cluster, see 'fanfold logs'.");
        }
        for (Option<?> option : List.of(threads, memory, scratch)) {
            if (option.isGiven()) {
                reporter.notice(option.name() + " has no effect on a cluster, whose workers have their own settings.");
            }
        }
        return new ClusterRun(shell, coordinator.connect(reporter::notice), reporter, report, warning -> {
            if (!json.isGiven()) {
                shell.err().println(Printable.lines(warning));
            }
        });
    }

    private LocalSettings localSettings() {
        int threadCount = threads.or(Runtime.getRuntime().availableProcessors());
        long memoryBytes =
                memory.isGiven() ? MemoryBudget.checked(memory.get()) : MemoryBudget.defaultBytes(threadCount);
        return new LocalSettings(threadCount, memoryBytes, localScratch(), shell.keptDirectory(), maxKeptBytes());
    }

    private Path localScratch() {
        return scratch.isGiven() ? shell.resolve(scratch.get()) : shell.temporaryDirectory();
    }

    private long maxKeptBytes() {
        String size = shell.variable("FANFOLD_KEPT_SIZE");
        try {
            return size == null
                    ? KeptRuns.MAX_BYTES
                    : Values.size(1, Long.MAX_VALUE).apply(size);
        } catch (IllegalArgumentException e) {
            throw CommandException.usage("FANFOLD_KEPT_SIZE: " + e.getMessage());
        }
    }
}
