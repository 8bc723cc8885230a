package dev.fanfold.cli.cluster;

import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.JobWatcher;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import java.io.PrintStream;
import java.time.Duration;
import javax.net.ssl.SSLException;

/** Holds once the coordinator is ready and all workers take tasks. When that takes long, it says what is missing. */
final class Readiness implements Supervisor.Condition {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final CoordinatorClient client;
    private final int workers;
    private final ClusterDirectory directory;
    private final PrintStream messages;
    private long complainAtNanos = System.nanoTime() + PATIENCE.toNanos();

    Readiness(CoordinatorClient client, int workers, ClusterDirectory directory, PrintStream messages) {
        this.client = client;
        this.workers = workers;
        this.directory = directory;
        this.messages = messages;
    }

    @Override
    public boolean holds() throws InterruptedException {
        try {
            if (client.isReady()) {
                return client.workers().stream().filter(JobWatcher::takesTasks).count() >= workers
                        || waitFor("the workers to join", "worker-*");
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
