package dev.fanfold.cli.cluster;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.Endpoint;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals.Signal;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.command.Values;
import dev.fanfold.cli.report.Json;
import dev.fanfold.cli.run.MemoryBudget;
import dev.fanfold.runtime.Units;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code fanfold cluster}: a broker, a coordinator and workers, as processes on this machine. */
public final class ClusterCommand extends Command {
    private static final int DEFAULT_PORT = 7420;
    private static final int DEFAULT_WORKERS = 2;
    private static final Duration GRACE = Duration.ofSeconds(15);

    private final Option<Integer> workers =
            syntax.option("--workers N", Values.integer(0, 256), "Worker processes (" + DEFAULT_WORKERS + ").");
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

    private final Map<String, String> environment = new HashMap<>(shell.environment());

    public ClusterCommand(Shell shell) {
        super(
                shell,
                new Syntax(
                        "cluster",
                        "[options]",
                        "Run a cluster on this machine, until Ctrl-C.%n%nIt uses H2 and an embedded broker, unless "
                                + "SPRING_DATASOURCE_* or SPRING_RABBITMQ_* name real servers."));
        syntax.examples("cluster --workers 3", "cluster --port 0 --dir /tmp/trial");
    }

    @Override
    public ExitStatus execute() throws IOException, InterruptedException {
        Path root = dir.isGiven() ? shell.resolve(dir.get()).normalize() : shell.defaultClusterDirectory();
        if (syntax.isQuiet()) {
            environment.put("LOGGING_LEVEL_ROOT", "warn");
        }
        if (syntax.isVerbose()) {
            environment.put("LOGGING_LEVEL_DEV_FANFOLD", "debug");
        }
        try (ClusterDirectory directory = ClusterDirectory.claim(root);
                Supervisor supervisor = new Supervisor(shell.err(), GRACE)) {
            checkPortIsFree();
            for (Signal signal : Signal.values()) {
                shell.signals().handle(signal, supervisor::requestStop);
            }
            tell("Starting a coordinator and " + Units.count(workerCount(), "worker") + " in " + root);
            if ((namesRealBroker() || startBroker(supervisor, directory)) && startServers(supervisor, directory)) {
                supervisor.supervise();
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
        return workers.or(DEFAULT_WORKERS);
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

    private boolean namesRealBroker() {
        return Stream.of("HOST", "PORT", "ADDRESSES", "USERNAME", "PASSWORD")
                .anyMatch(setting -> shell.variable("SPRING_RABBITMQ_" + setting) != null);
    }

    private boolean startBroker(Supervisor supervisor, ClusterDirectory directory)
            throws IOException, InterruptedException {
        environment.put("SPRING_RABBITMQ_USERNAME", "fanfold");
        environment.put("SPRING_RABBITMQ_PASSWORD", UUID.randomUUID().toString());
        Path portFile = directory.brokerPortFile();
        AtomicInteger brokerPort = new AtomicInteger();
        supervisor.start(List.of(
                member(directory, "broker", Server.BROKER, () -> List.of(brokerPort.toString(), portFile.toString()))));
        if (!supervisor.await(() -> portFile.toFile().length() > 0)) {
            return false;
        }
        brokerPort.set(Integer.parseInt(Files.readString(portFile)));
        environment.put("SPRING_RABBITMQ_HOST", "127.0.0.1");
        environment.put("SPRING_RABBITMQ_PORT", brokerPort.toString());
        return true;
    }

    private boolean startServers(Supervisor supervisor, ClusterDirectory directory)
            throws IOException, InterruptedException {
        AtomicInteger httpPort = new AtomicInteger(port.or(DEFAULT_PORT));
        environment.putIfAbsent(
                "FANFOLD_STORAGE", directory.root().resolve("storage").toString());
        supervisor.start(List.of(springMember(
                directory,
                "coordinator",
                Server.COORDINATOR,
                () -> List.of("--server.port=" + httpPort, "--fanfold.directory=" + directory.root()))));

        // Workers need no database, and could not all listen on one port.
        environment.keySet().removeIf(name -> name.startsWith("SPRING_DATASOURCE_") || name.equals("SERVER_PORT"));
        List<Member> team = new ArrayList<>();
        for (int number = 1; number <= workerCount(); number++) {
            String name = "worker-" + number;
            team.add(springMember(directory, name, Server.WORKER, () -> workerArguments(directory, name)));
        }
        supervisor.start(team);

        if (!supervisor.await(() -> directory.urlFile().toFile().length() > 0)) {
            return false;
        }
        URI url = URI.create(Files.readString(directory.urlFile()).strip());
        httpPort.set(url.getPort());
        Path tokenFile = directory.root().resolve("token");
        CoordinatorClient client = new CoordinatorClient(Endpoint.of(List.of(url), shell, tokenFile));
        if (!supervisor.await(new Readiness(client, workerCount(), directory, shell.err()))) {
            return false;
        }
        announce(url, tokenFile);
        return true;
    }

    private List<String> workerArguments(ClusterDirectory directory, String name) {
        int cores = Runtime.getRuntime().availableProcessors();
        int slotCount = slots.or((cores + workerCount() - 1) / workerCount());
        List<String> arguments = new ArrayList<>(List.of(
                "--fanfold.worker.name=" + name,
                "--fanfold.worker.slots=" + slotCount,
                "--fanfold.directory=" + directory.root().resolve("workers").resolve(name)));
        if (memory.isGiven() || shell.variable("FANFOLD_WORKER_MEMORY") == null) {
            long share = MemoryBudget.defaultBytes(slotCount * workerCount()) / workerCount();
            arguments.add("--fanfold.worker.memory=" + memory.or(share));
        }
        return arguments;
    }

    /** Returns a member that writes its log itself, and so rotates it. Its standard output then only adds crashes. */
    private Member springMember(
            ClusterDirectory directory, String name, Server server, Supplier<List<String>> arguments) {
        List<String> logging = List.of("--logging.file.name=" + directory.log(name), "--logging.threshold.console=OFF");
        return member(
                directory,
                name,
                server,
                () -> Stream.concat(arguments.get().stream(), logging.stream()).toList());
    }

    private Member member(ClusterDirectory directory, String name, Server server, Supplier<List<String>> arguments) {
        return new Member(
                name,
                () -> server.command(shell, arguments.get()),
                Map.copyOf(environment),
                directory.log(name),
                directory.pidFile(name));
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
