package dev.fanfold.cli.client;

import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.Reporter;
import dev.fanfold.cli.report.TextTable;
import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** {@code fanfold workers}. */
public final class WorkersCommand extends ClientCommand {
    public WorkersCommand(Shell shell) {
        super(shell, new Syntax("workers", "[options]", "List the workers that a coordinator hears from."));
        syntax.examples("workers --coordinator http://127.0.0.1:7420");
    }

    @Override
    ExitStatus execute(CoordinatorClient client, Reporter reporter) throws IOException, InterruptedException {
        List<WorkerStatus> workers = client.workers();
        TextTable table = new TextTable().row("WORKER", "SLOTS", "RUNNING", "HEARD", "STATE");
        for (WorkerStatus worker : workers) {
            table.row(
                    worker.id(),
                    Integer.toString(worker.slots()),
                    Integer.toString(worker.running().size()),
                    Units.duration(Duration.between(worker.lastHeartbeat(), Instant.now())) + " ago",
                    Objects.toString(worker.problem(), "ready"));
        }
        print(workers, workers.isEmpty() ? "No worker is connected." : table.render(""));
        return ExitStatus.SUCCESS;
    }
}
