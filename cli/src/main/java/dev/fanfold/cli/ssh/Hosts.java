package dev.fanfold.cli.ssh;

import dev.fanfold.storage.DaemonThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The machines of {@code --ssh}, which start side by side. Closing them leaves no process or job data on any. */
public final class Hosts implements AutoCloseable {
    /** How long the first host to be ready waits for the others, since a job's plan is cut for the slots that it finds. */
    private static final long GATHER_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long HANG_UP_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final List<Host> hosts = new ArrayList<>();
    private final String ssh;
    private final @Nullable Integer slots;
    private final @Nullable Long memory;
    private @Nullable Long firstReadyNanos;

    Hosts(
            List<HostList.Entry> entries,
            String ssh,
            @Nullable Integer slots,
            @Nullable Long memory,
            Consumer<String> notices) {
        entries.forEach(entry -> hosts.add(new Host(entry, notices)));
        this.ssh = ssh;
        this.slots = slots;
        this.memory = memory;
    }

    public int count() {
        return hosts.size();
    }

    /**
     * Starts to connect.
     *
     * @param jars the command's, the worker's and their libraries, by their paths below libexec
     * @param tar where the package may be put together
     * @param logs gives the log of a worker's name
     */
    public void start(Services services, Path home, Map<String, Path> jars, Path tar, Function<String, Path> logs)
            throws IOException {
        WorkerPackage workerPackage = new WorkerPackage(home, jars, tar);
        ThreadFactory threads = new DaemonThreads("host");
        for (Host host : hosts) {
            HostList.Entry entry = host.entry();
            Host.Connector connector = () -> new Session(entry, ssh, services, workerPackage, arguments(entry));
            threads.newThread(() -> host.serve(connector, logs.apply(entry.name())))
                    .start();
        }
    }

    /** Returns whether every host has failed at least once. */
    public boolean haveAllFailed() {
        return hosts.stream().allMatch(host -> host.failure() != null);
    }

    /** Returns whether a job should start, given the ids of the workers that take tasks. */
    public boolean areGathered(List<String> workers) {
        List<String> names = workers.stream()
                .map(id -> id.substring(0, Math.max(0, id.lastIndexOf('-'))))
                .toList();
        if (firstReadyNanos == null
                && hosts.stream().anyMatch(host -> names.contains(host.entry().name()))) {
            firstReadyNanos = System.nanoTime();
        }
        return (firstReadyNanos != null && System.nanoTime() - firstReadyNanos > GATHER_NANOS)
                || hosts.stream()
                        .allMatch(host -> host.failure() != null
                                || names.contains(host.entry().name()));
    }

    public List<HostWork> work() {
        return hosts.stream().map(Host::work).toList();
    }

    @Override
    public void close() {
        long deadline = System.nanoTime() + HANG_UP_NANOS;
        try {
            for (Session ending :
                    hosts.stream().map(Host::stop).filter(Objects::nonNull).toList()) {
                ending.awaitEnd(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> arguments(HostList.Entry entry) {
        List<String> arguments = new ArrayList<>(List.of("--name", entry.name()));
        Integer chosenSlots = entry.slots() != null ? entry.slots() : slots;
        if (chosenSlots != null) {
            arguments.addAll(List.of("--slots", chosenSlots.toString()));
        }
        if (memory != null) {
            arguments.addAll(List.of("--memory", memory.toString()));
        }
        return arguments;
    }
}
