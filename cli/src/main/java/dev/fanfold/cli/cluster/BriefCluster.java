package dev.fanfold.cli.cluster;

import dev.fanfold.cli.client.CoordinatorClient;
import dev.fanfold.cli.client.Endpoint;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Signals;
import dev.fanfold.cli.ssh.Hosts;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.kept.KeptWork;
import dev.fanfold.runtime.local.RunDirectory;
import dev.fanfold.scheduler.JobRun;
import dev.fanfold.storage.DaemonThreads;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Privacy;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A cluster for one job, in a directory that goes with it. It shares the user's kept work with local runs. */
public final class BriefCluster implements AutoCloseable {
    /** These are meant for some other cluster. */
    private static final Pattern FOREIGN =
            Pattern.compile("(SPRING|SERVER|MANAGEMENT)_.*|FANFOLD_(TOKEN|STORAGE|CA_CERT).*");

    /** Long enough for a coordinator that has died to start again. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final RunDirectory directory;
    private final Cluster cluster;
    private final CompletableFuture<Endpoint> ready = new CompletableFuture<>();
    private final Thread supervisor;
    private final Signals.Registration onForcedExit;
    private boolean closed;

    /** Begins to start it. Its coordinator knows no limit for the user's kept work, so that is applied here. */
    public BriefCluster(Shell shell, Hosts hosts, Path scratch, long maxKeptBytes) throws IOException {
        Map<String, String> environment = new HashMap<>(shell.environment());
        environment.keySet().removeIf(FOREIGN.asMatchPredicate());
        environment.put("FANFOLD_KEPT_WORK", shell.keptDirectory().toString());
        new KeptWork(
                        Storages.standard(),
                        Locations.asDirectory(shell.keptDirectory().toUri()),
                        Privacy.OWNER)
                .all()
                .sweepIfDue(Instant.now(), maxKeptBytes);
        directory = RunDirectory.create(scratch, Storages.standard());
        cluster = new Cluster(shell.with(environment), directory.path().resolve("cluster"));
        supervisor = new DaemonThreads("cluster").newThread(() -> supervise(hosts));
        onForcedExit = shell.signals().beforeForcedExit(this::stop);
        supervisor.start();
    }

    /** Waits until it can run a job. */
    public CoordinatorClient connect(Consumer<String> notices) throws IOException, InterruptedException {
        try {
            return new CoordinatorClient(ready.get(), PATIENCE, PATIENCE, notices);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new IOException(e.getCause());
        }
    }

    /** Says where a job stages its output, which is then cleared away however this process ends. */
    public void noteJob(JobRun job) throws IOException {
        OutputSpec output = job.spec().output();
        if (output != null) {
            directory.willWrite(output, job.key());
        }
    }

    private void supervise(Hosts hosts) {
        try {
            cluster.start(0, hosts);
            Endpoint endpoint = cluster.awaitReady();
            if (endpoint != null) {
                ready.complete(endpoint);
                cluster.supervise();
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            ready.completeExceptionally(e);
        }
    }

    @Override
    public void close() {
        stop();
        onForcedExit.close();
    }

    /** Nothing of the cluster is worth an orderly end, which would take seconds. */
    private synchronized void stop() {
        if (!closed) {
            closed = true;
            cluster.requestStop();
            cluster.requestStop();
            try (cluster) {
                supervisor.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                directory.delete();
            }
        }
    }
}
