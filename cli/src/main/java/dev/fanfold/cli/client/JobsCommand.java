package dev.fanfold.cli.client;

import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.report.Summary;
import dev.fanfold.cli.report.TextTable;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.Values;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import java.io.IOException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code fanfold jobs}. */
public final class JobsCommand extends ClientCommand {
    private static final int USUAL_LIMIT = 50;

    private final Option<JobState> state = syntax.option(
            "--state STATE",
            Values.oneOf(List.of(JobState.values())),
            "Only jobs that are queued, running, committing, succeeded, failed or cancelled.");
    private final Option<String> name =
            syntax.option("--name TEXT", "Only jobs with this in their name, or in the name of what they run.");
    private final Option<Integer> limit =
            syntax.option("--limit N", Values.integer(1, Integer.MAX_VALUE), "At most N jobs (" + USUAL_LIMIT + ").");

    public JobsCommand(Shell shell) {
        super(shell, new Syntax("jobs", "[options]", "List a cluster's jobs, newest first."));
        syntax.examples("jobs --state failed", "jobs --name nightly", "jobs --json --limit 1000");
    }

    @Override
    ExitStatus execute(CoordinatorClient client, Reporter reporter) throws IOException, InterruptedException {
        int wanted = limit.or(USUAL_LIMIT);
        // A job that is submitted between two requests pushes one that was listed onto the next page.
        Map<String, JobStatus> byId = new LinkedHashMap<>();
        Page<JobStatus> page;
        int pages = 0;
        do {
            page = client.jobs(state.orNull(), name.orNull(), pages++, Math.min(wanted, CoordinatorClient.PAGE_SIZE));
            page.items().forEach(job -> byId.put(job.id(), job));
        } while (!page.items().isEmpty() && byId.size() < Math.min(wanted, page.total()));

        List<JobStatus> jobs = byId.values().stream().limit(wanted).toList();
        print(jobs, table(jobs));
        if (page.total() > jobs.size()) {
            reporter.notice("These are the newest " + jobs.size() + " of " + Units.number(page.total())
                    + " jobs. Raise --limit for more.");
        }
        return ExitStatus.SUCCESS;
    }

    private static String table(List<JobStatus> jobs) {
        DateTimeFormatter time =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());
        TextTable table = new TextTable().row("ID", "JOB", "STATE", "DONE", "SUBMITTED", "TIME", "NAME");
        for (JobStatus job : jobs) {
            table.row(
                    job.id(),
                    job.program(),
                    Summary.state(job),
                    Summary.percent(job.progress()),
                    time.format(job.submittedAt()),
                    Units.duration(Summary.elapsed(job)),
                    Objects.toString(job.name(), ""));
        }
        return table.render("");
    }
}
