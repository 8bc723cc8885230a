package dev.fanfold.cli.cluster;

import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.JobWatcher;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.scheduler.status.WorkerStatus;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;

/** Holds once the coordinator is ready and its workers take tasks. When that takes long, it says what is missing. */
final class Readiness implements Supervisor.Condition {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final CoordinatorClient client;
    private final Predicate<List<String>> areGathered;
    private final ClusterDirectory directory;
    private final PrintStream messages;
    private long complainAtNanos = System.nanoTime() + PATIENCE.toNanos();

    /** {@code areGathered} is given the ids of the workers that take tasks. */
    Readiness(
            CoordinatorClient client,
            Predicate<List<String>> areGathered,
            ClusterDirectory directory,
            PrintStream messages) {
        this.client = client;
        this.areGathered = areGathered;
        this.directory = directory;
        this.messages = messages;
    }

    @Override
    public boolean holds() throws InterruptedException {
        try {
            if (client.isReady()) {
                return areGathered.test(client.workers().stream()
                                .filter(JobWatcher::takesTasks)
                                .map(WorkerStatus::id)
                                .toList())
                        || waitFor("the workers to join", "*");
            }
        } catch (CommandException e) {
            if (e.status() != ExitStatus.UNREACHABLE || e.getCause() instanceof SSLException) {
                throw e;
            }
        }
        return waitFor("the coordinator to reach its broker, database and storage", "coordinator");
    }

    private boolean waitFor(String what, String member) {
        if (System.nanoTime() - complainAtNanos >= 0) {
            complainAtNanos += PATIENCE.toNanos();
            messages.println("Still waiting for " + what + ". See " + directory.log(member) + ".");
        }
        return false;
    }
}
