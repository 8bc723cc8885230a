package dev.fanfold.cli.cluster;

import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.Endpoint;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.MemoryBudget;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.ssh.Hosts;
import dev.fanfold.cli.ssh.Services;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A broker, a coordinator and workers, which all start at once. One thread starts, awaits and supervises them. */
final class Cluster implements AutoCloseable {
    private static final String STORAGE_TOKEN = "FANFOLD_STORAGE_TOKEN";
    private static final Duration GRACE = Duration.ofSeconds(15);

    private final Shell shell;
    private final ClusterDirectory directory;
    private final Supervisor supervisor;
    private final Map<String, String> environment;
    private @Nullable Hosts hosts;
    private int workers;

    /** Its processes get the shell's variables. */
    Cluster(Shell shell, Path root) throws IOException {
        this.shell = shell;
        environment = new HashMap<>(shell.environment());
        directory = ClusterDirectory.claim(root);
        supervisor = new Supervisor(shell.err(), GRACE);
    }

    static boolean namesRealBroker(Shell shell) {
        return Stream.of("HOST", "PORT", "ADDRESSES", "USERNAME", "PASSWORD")
                .anyMatch(setting -> shell.variable("SPRING_RABBITMQ_" + setting) != null);
    }

    /** Starts the servers, and any workers on other machines. Port 0 is any free one. */
    void start(int port, @Nullable Hosts others) throws IOException {
        int httpPort = port != 0 ? port : reservePort();
        int brokerPort = namesRealBroker(shell) ? 0 : startBroker();
        environment.putIfAbsent(
                "FANFOLD_STORAGE", directory.root().resolve("storage").toString());
        if (others != null) {
            environment.put(STORAGE_TOKEN, UUID.randomUUID().toString());
        }
        supervisor.start(List.of(springMember(
                "coordinator",
                Server.COORDINATOR,
                List.of("--server.port=" + httpPort, "--fanfold.directory=" + directory.root()))));
        // Workers need no database, and could not all listen on one port.
        environment.keySet().removeIf(name -> name.startsWith("SPRING_DATASOURCE_") || name.equals("SERVER_PORT"));
        if (others != null) {
            hosts = others;
            Map<String, String> secrets = new HashMap<>(environment);
            secrets.keySet().retainAll(List.of(STORAGE_TOKEN, "SPRING_RABBITMQ_USERNAME", "SPRING_RABBITMQ_PASSWORD"));
            others.start(
                    new Services(brokerPort, httpPort, secrets),
                    Server.home(),
                    workerJars(),
                    directory.packageFile(),
                    directory::log);
        }
    }

    /** Starts workers on this machine, which share its cores and its memory unless those are given. */
    void addWorkers(int count, @Nullable Integer slots, @Nullable Long memory) throws IOException {
        workers = count;
        List<Member> team = new ArrayList<>();
        for (int number = 1; number <= count; number++) {
            String name = "worker-" + number;
            int slotCount = slots != null ? slots : (Runtime.getRuntime().availableProcessors() + count - 1) / count;
            List<String> arguments = new ArrayList<>(List.of(
                    "--fanfold.worker.name=" + name,
                    "--fanfold.worker.slots=" + slotCount,
                    "--fanfold.directory=" + directory.root().resolve("workers").resolve(name)));
            if (memory != null || shell.variable("FANFOLD_WORKER_MEMORY") == null) {
                arguments.add("--fanfold.worker.memory="
                        + (memory != null ? memory : MemoryBudget.defaultBytes(slotCount * count) / count));
            }
            team.add(springMember(name, Server.WORKER, arguments));
        }
        supervisor.start(team);
    }

    /** Returns the coordinator once it can run jobs, or null if asked to stop first. */
    @Nullable
    Endpoint awaitReady() throws IOException, InterruptedException {
        if (!supervisor.await(
                () -> hasWorkersToCome() && directory.urlFile().toFile().length() > 0)) {
            return null;
        }
        URI url = URI.create(Files.readString(directory.urlFile()).strip());
        Endpoint endpoint = Endpoint.of(List.of(url), shell, tokenFile());
        Readiness readiness = new Readiness(new CoordinatorClient(endpoint), this::areGathered, directory, shell.err());
        return supervisor.await(() -> hasWorkersToCome() && readiness.holds()) ? endpoint : null;
    }

    Path tokenFile() {
        return directory.root().resolve("token");
    }

    /** Restarts the processes that die, until asked to stop. */
    void supervise() throws IOException, InterruptedException {
        supervisor.supervise();
    }

    /** Asks, from any thread, to stop. Asking again cuts the processes' grace short. */
    void requestStop() {
        supervisor.requestStop();
    }

    @Override
    public void close() throws IOException {
        try (directory;
                supervisor) {
            if (hosts != null) {
                hosts.close();
            }
        }
    }

    private static Map<String, Path> workerJars() throws IOException {
        Map<String, Path> jars = new HashMap<>();
        for (Path program : List.of(Server.jarOf("cli"), Server.jarOf("worker-app"))) {
            jars.put(program.getFileName().toString(), program);
            Server.librariesOf(program).forEach(library -> jars.put("lib/" + library.getFileName(), library));
        }
        return jars;
    }

    private boolean hasWorkersToCome() {
        if (hosts != null && workers == 0 && hosts.haveAllFailed()) {
            throw new CommandException(ExitStatus.UNREACHABLE, "No host of --ssh can be used.");
        }
        return true;
    }

    private boolean areGathered(List<String> taking) {
        return taking.size() >= (hosts == null ? workers : Math.max(1, workers))
                && (hosts == null || hosts.areGathered(taking));
    }

    private int startBroker() throws IOException {
        int port = reservePort();
        environment.put("SPRING_RABBITMQ_USERNAME", "fanfold");
        environment.put("SPRING_RABBITMQ_PASSWORD", UUID.randomUUID().toString());
        supervisor.start(List.of(member(
                "broker",
                Server.BROKER,
                List.of(Integer.toString(port), directory.brokerPortFile().toString()))));
        environment.put("SPRING_RABBITMQ_HOST", "127.0.0.1");
        environment.put("SPRING_RABBITMQ_PORT", Integer.toString(port));
        return port;
    }

    /** Returns a free port. A connection that has just ended keeps the system from giving it to anyone who asks for any port. */
    @SuppressWarnings("try")
    private static int reservePort() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket closedFirst = server.accept()) {
            return server.getLocalPort();
        }
    }

    /** Returns a member that writes its log itself, and so rotates it. Its standard output then only adds crashes. */
    private Member springMember(String name, Server server, List<String> arguments) {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(List.of("--logging.file.name=" + directory.log(name), "--logging.threshold.console=OFF"));
        return member(name, server, all);
    }

    private Member member(String name, Server server, List<String> arguments) {
        return new Member(
                name,
                () -> server.command(shell, arguments),
                Map.copyOf(environment),
                directory.log(name),
                directory.pidFile(name));
    }
}
