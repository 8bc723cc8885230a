package dev.fanfold.cli.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fanfold.cli.cluster.BriefCluster;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.ssh.HostWork;
import dev.fanfold.cli.ssh.Hosts;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a job on a cluster that it starts on the hosts of {@code --ssh}, and ends with the job. */
final class SshRun {
    private final Shell shell;
    private final Hosts hosts;
    private final Reporter reporter;

    /** What {@code --json} prints. */
    record Answer(@JsonUnwrapped JobStatus job, List<HostWork> hosts) {}

    SshRun(Shell shell, Hosts hosts, Reporter reporter) {
        this.shell = shell;
        this.hosts = hosts;
        this.reporter = reporter;
    }

    JobStatus run(JobRequest request, Path scratch, long maxKeptBytes, @Nullable ReportFile report)
            throws IOException, InterruptedException {
        try (BriefCluster cluster = new BriefCluster(shell, hosts, scratch, maxKeptBytes)) {
            ClusterRun run =
                    new ClusterRun(shell, cluster.connect(reporter::notice), reporter, report, reporter::notice);
            run.onSubmission((job, spec) -> cluster.noteJob(new JobRun(job.id(), 1, spec)));
            return run.run(request, false);
        } catch (CommandException e) {
            // The cluster's own advice names a job that has gone with it.
            throw e.status() == ExitStatus.INTERRUPTED
                    ? new CommandException(e.status(), "Interrupted. " + LocalRun.HOW_TO_RESUME)
                    : e;
        }
    }
}
