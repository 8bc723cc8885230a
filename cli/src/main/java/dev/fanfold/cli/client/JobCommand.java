package dev.fanfold.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.Json;
import dev.fanfold.cli.report.Outcome;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.report.Summary;
import dev.fanfold.cli.report.Summary.Detail;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/** The commands that take one job's id or name. */
public final class JobCommand extends ClientCommand {
    /** What to do with the job. */
    public enum Action {
        STATUS("Show where a job stands."),
        WAIT("Wait for a job, and exit as its run would.%n%nCtrl-C ends the wait and leaves the job running."),
        RESULT("Wait for a job, and print its result.%n%nWith --json, the summary on standard error is JSON."),
        LOGS("Print what a job's tasks logged."),
        CANCEL("Stop a job."),
        RETRY(
                "Run a failed or cancelled job again, from its finished tasks if its input is unchanged.%n%nIt uses the jars and files that were uploaded at its submission. To use mended ones, run the job with --keep-finished.");

        private final String description;

        Action(String description) {
            this.description = description;
        }

        public Command command(Shell shell) {
            return new JobCommand(shell, this, name().toLowerCase(Locale.ROOT));
        }
    }

    private final Action action;
    private final Option<String> idOrName =
            syntax.operand("ID", "The job, as 'fanfold jobs' lists it. A name stands for the newest job that has it.");

    private JobCommand(Shell shell, Action action, String name) {
        super(shell, new Syntax(name, "[options] ID", action.description));
        this.action = action;
        syntax.examples(name + " \"$id\" --coordinator http://127.0.0.1:7420");
    }

    @Override
    ExitStatus execute(CoordinatorClient client, Reporter reporter) throws IOException, InterruptedException {
        String typed = idOrName.get();
        if (typed.matches("[0-9a-z]+")) {
            try {
                return execute(client, typed, reporter);
            } catch (CommandException e) {
                if (!(e.getCause() instanceof FileNotFoundException)) {
                    throw e;
                }
                return execute(
                        client, client.newestNamed(typed).orElseThrow(() -> e).id(), reporter);
            }
        }
        JobStatus named = client.newestNamed(typed)
                .orElseThrow(() -> CommandException.usage(
                        "'" + typed + "' is not a job's id or name. 'fanfold jobs' lists them."));
        return execute(client, named.id(), reporter);
    }

    private ExitStatus execute(CoordinatorClient client, String id, Reporter reporter)
            throws IOException, InterruptedException {
        switch (action) {
            case STATUS -> {
                JobStatus job = client.status(id);
                String name = job.name() == null ? "" : " (" + Printable.line(job.name()) + ")";
                print(job, "Job " + job.id() + name + ": " + Summary.state(job) + "\n" + summary(job, Detail.STAGES));
            }
            case WAIT -> {
                JobStatus job = await(client, id, reporter);
                if (wantsJson()) {
                    shell.println(Json.line(job));
                } else {
                    tell(job);
                }
                return Outcome.of(job);
            }
            case RESULT -> {
                JobStatus job = await(client, id, reporter);
                if (job.state() == JobState.SUCCEEDED) {
                    client.printResult(job.id(), shell.out());
                }
                if (wantsJson()) {
                    shell.err().println(Json.line(job));
                } else {
                    tell(job);
                }
                return Outcome.of(job);
            }
            case LOGS -> printLogs(client, id);
            case CANCEL -> {
                JobStatus job = client.cancel(id);
                print(job, "Job " + job.id() + " is " + Summary.state(job) + ".");
            }
            case RETRY -> {
                JobStatus job = client.retry(id);
                print(
                        job,
                        "Job " + job.id()
                                + " runs again, with the jars and files that were uploaded at its submission. Follow it with 'fanfold wait "
                                + job.id() + "'.");
            }
        }
        return ExitStatus.SUCCESS;
    }

    private JobStatus await(CoordinatorClient client, String id, Reporter reporter) throws InterruptedException {
        JobStatus job = client.status(id);
        try (reporter) {
            return JobWatcher.await(client, job, reporter);
        }
    }

    private String summary(JobStatus job, Detail usual) {
        return Summary.of(job, null, syntax.isVerbose() ? Detail.VERBOSE : usual);
    }

    private void tell(JobStatus job) {
        String summary = summary(job, syntax.isQuiet() ? Detail.QUIET : Detail.NORMAL);
        if (!summary.isEmpty()) {
            shell.err().println(summary);
        }
    }

    private void printLogs(CoordinatorClient client, String id) throws IOException, InterruptedException {
        if (!wantsJson()) {
            client.copyLogs(id, shell.out());
            return;
        }
        ByteArrayOutputStream logs = new ByteArrayOutputStream();
        client.copyLogs(id, logs);
        shell.println(Json.line(Map.of("id", id, "logs", logs.toString(UTF_8))));
    }
}
