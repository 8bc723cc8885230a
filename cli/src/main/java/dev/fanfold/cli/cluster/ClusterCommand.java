package dev.fanfold.cli.cluster;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.Endpoint;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals.Signal;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.Json;
import dev.fanfold.cli.ssh.Hosts;
import dev.fanfold.cli.ssh.SshOptions;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.Values;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** {@code fanfold cluster}: a broker, a coordinator and workers, as processes on this machine. */
public final class ClusterCommand extends Command {
    private static final int DEFAULT_PORT = 7420;
    private static final int DEFAULT_WORKERS = 2;

    private final Option<Integer> workers = syntax.option(
            "--workers N",
            Values.integer(0, 256),
            "Worker processes here (" + DEFAULT_WORKERS + ", or none with --ssh).");
    private final Option<Integer> slots = syntax.option(
            "--slots N", Values.integer(1, 1024), "Tasks at once on each worker (its share of the cores).");
    private final Option<Long> memory = syntax.option(
            "--memory SIZE", Values.size(1, Long.MAX_VALUE), "Each worker's budget for buffers and tables.");
    private final Option<Integer> port = syntax.option(
            "--port P", Values.integer(0, 65_535), "The HTTP port (" + DEFAULT_PORT + "); 0 takes a free one.");
    private final Option<String> dir =
            syntax.option("--dir DIR", Parsers::path, "Holds the database, scratch data, logs and token (~/.fanfold).");
    private final Option<Boolean> json =
            syntax.flag("--json", "When ready, print the address and the token's file as JSON.");

    private final SshOptions ssh = new SshOptions(shell, syntax);

    public ClusterCommand(Shell shell) {
        super(
                shell,
                new Syntax(
                        "cluster",
                        "[options]",
                        "Run a cluster from this machine, until Ctrl-C.%n%nIt uses H2 and an embedded broker, unless "
                                + "SPRING_DATASOURCE_* or SPRING_RABBITMQ_* name real servers."));
        syntax.examples("cluster --workers 3", "cluster --ssh a,b,c", "cluster --port 0 --dir /tmp/trial");
    }

    @Override
    public ExitStatus execute() throws IOException, InterruptedException {
        Path root = dir.isGiven() ? shell.resolve(dir.get()).normalize() : shell.defaultClusterDirectory();
        Map<String, String> environment = new HashMap<>(shell.environment());
        if (syntax.isQuiet()) {
            environment.put("LOGGING_LEVEL_ROOT", "warn");
        }
        if (syntax.isVerbose()) {
            environment.put("LOGGING_LEVEL_DEV_FANFOLD", "debug");
        }
        if (ssh.isGiven() && Cluster.namesRealBroker(shell)) {
            throw syntax.refuse(
                    "--ssh uses the embedded broker. Unset SPRING_RABBITMQ_*, or start the workers yourself.");
        }
        Hosts hosts = ssh.isGiven()
                ? ssh.hosts(
                        slots.orNull(), memory.orNull(), notice -> shell.err().println(Printable.lines(notice)))
                : null;
        try (Cluster cluster = new Cluster(shell.with(environment), root)) {
            checkPortIsFree();
            for (Signal signal : Signal.values()) {
                shell.signals().handle(signal, cluster::requestStop);
            }
            tell("Starting a coordinator and "
                    + Units.count(workerCount() + (hosts == null ? 0 : hosts.count()), "worker") + " in " + root);
            cluster.start(port.or(DEFAULT_PORT), hosts);
            cluster.addWorkers(workerCount(), slots.orNull(), memory.orNull());
            Endpoint endpoint = cluster.awaitReady();
            if (endpoint != null) {
                announce(new CoordinatorClient(endpoint).url(), cluster.tokenFile());
                cluster.supervise();
            }
            tell("Stopping. Unfinished jobs go on at the next start.");
        }
        return ExitStatus.SUCCESS;
    }

    private void tell(String notice) {
        if (!syntax.isQuiet()) {
            shell.err().println(notice);
        }
    }

    private int workerCount() {
        return workers.or(ssh.isGiven() ? 0 : DEFAULT_WORKERS);
    }

    /** Says now what the coordinator would take seconds to find. */
    private void checkPortIsFree() throws IOException {
        try {
            new ServerSocket(port.or(DEFAULT_PORT), 1, InetAddress.getLoopbackAddress()).close();
        } catch (BindException e) {
            throw CommandException.usage("Cannot listen on port " + port.or(DEFAULT_PORT) + ": " + e.getMessage()
                    + ". Choose another with --port, or any free one with --port 0.");
        }
    }

    private void announce(URI url, Path defaultTokenFile) throws IOException {
        String named = shell.variable("FANFOLD_TOKEN_FILE");
        Path tokenFile = named == null ? defaultTokenFile : shell.resolve(named);
        boolean inFile = shell.variable("FANFOLD_TOKEN") == null;
        if (json.isGiven()) {
            shell.println(
                    Json.line(inFile ? Map.of("url", url, "tokenFile", tokenFile.toString()) : Map.of("url", url)));
            return;
        }
        shell.println("Ready. The dashboard is at " + url);
        String prefix = inFile && dir.isGiven() ? "FANFOLD_TOKEN_FILE='" + tokenFile + "' " : "";
        tell("Its token is in " + (inFile ? tokenFile : "FANFOLD_TOKEN") + ". Run a job with:\n  " + prefix
                + "fanfold run wordcount INPUT --coordinator " + url);
    }
}
