package dev.fanfold.worker;

import dev.fanfold.broker.EmbeddedBroker;
import dev.fanfold.cluster.amqp.Broker;
import dev.fanfold.cluster.amqp.BrokerTaskQueue;
import dev.fanfold.cluster.amqp.Envelope;
import dev.fanfold.cluster.amqp.StorageNotice;
import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.coordinator.CoordinatorListener;
import dev.fanfold.runtime.coordinator.CoordinatorSettings;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.storage.Storages;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A broker and a coordinator's runtime in this process, for real worker applications to join. */
final class TestCluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    final Path marker;
    final Coordinator coordinator;

    private final Path directory;
    private final EmbeddedBroker server;
    private final CachingConnectionFactory connections;
    private final Broker broker;
    private final Subscription reports;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();

    TestCluster(Path directory) throws IOException {
        this.directory = directory;
        marker = Files.createDirectories(directory.resolve("storage")).resolve("marker");
        server = EmbeddedBroker.start(0, "test", "secret", directory.resolve("broker"));
        connections = new CachingConnectionFactory("127.0.0.1", server.port());
        connections.setUsername("test");
        connections.setPassword("secret");
        broker = new Broker(connections);
        CoordinatorSettings settings = new CoordinatorSettings(PATIENCE, 10, PATIENCE, PATIENCE, 10);
        coordinator = Coordinator.start(
                new InMemoryStateStore(),
                new BrokerTaskQueue(broker),
                Storages.standard(),
                marker.getParent().toUri(),
                settings,
                new CoordinatorListener() {});
        reports = new Subscriptions(broker, new SimpleMeterRegistry())
                .reports(1, report -> coordinator.receive(report.message(), report.ack()));
        var unused = clock.scheduleWithFixedDelay(coordinator::tick, 0, Coordinator.TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    ConfigurableApplicationContext startWorker(String... settings) {
        Stream<String> common = Stream.of(
                "--fanfold.directory=" + directory.resolve("local"),
                "--fanfold.worker.memory=32MB",
                "--fanfold.worker.slots=2",
                "--spring.rabbitmq.addresses=amqp://test:secret@127.0.0.1:" + server.port());
        return SpringApplication.run(
                WorkerApplication.class,
                Stream.concat(common, Stream.of(settings)).toArray(String[]::new));
    }

    void announceStorage() throws IOException {
        broker.send(Envelope.broadcast(new StorageNotice(marker.getParent().toUri(), marker.toUri())));
    }

    /** Submits a job that pipes one line through a command. */
    String submit(String command) throws IOException {
        Path input = Files.writeString(directory.resolve("input.txt"), "a line\n");
        JobSpec spec = new JobSpec(
                "stream",
                null,
                Map.of("mapper", List.of(command)),
                directory.toUri(),
                List.of(InputSpec.of(input.toString())),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
        return coordinator.submit(spec, null).job().id();
    }

    @Override
    public void close() {
        clock.shutdown();
        reports.stop(PATIENCE);
        coordinator.close();
        connections.destroy();
        server.close();
    }
}
