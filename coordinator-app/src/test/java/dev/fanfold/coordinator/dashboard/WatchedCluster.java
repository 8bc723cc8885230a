package dev.fanfold.coordinator.dashboard;

import static org.awaitility.Awaitility.await;

import dev.fanfold.broker.EmbeddedBroker;
import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.cluster.amqp.Subscriptions;
import dev.fanfold.coordinator.CoordinatorApplication;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.engine.Engine;
import dev.fanfold.engine.EngineSettings;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.runtime.queue.ReportQueue;
import dev.fanfold.runtime.worker.Worker;
import dev.fanfold.runtime.worker.WorkerListener;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A whole coordinator on a port of its own, with a broker, and a worker that runs real jobs, in this process. */
final class WatchedCluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final String WORKER = "worker<b>1";

    final String token = UUID.randomUUID().toString();

    private final EmbeddedBroker broker;
    private final ConfigurableApplicationContext context;
    private final Engine engine;
    private final Worker worker;
    private final List<Subscription> subscriptions;

    WatchedCluster(Path directory) throws IOException {
        String password = UUID.randomUUID().toString();
        broker = EmbeddedBroker.start(0, "fanfold", password, directory.resolve("broker"));
        context = SpringApplication.run(
                CoordinatorApplication.class,
                "--server.port=0",
                "--logging.level.root=warn",
                "--fanfold.directory=" + directory.resolve("coordinator"),
                "--fanfold.token=" + token,
                "--fanfold.lease=2m",
                "--fanfold.history.jobs=20000",
                "--spring.rabbitmq.host=127.0.0.1",
                "--spring.rabbitmq.port=" + broker.port(),
                "--spring.rabbitmq.username=fanfold",
                "--spring.rabbitmq.password=" + password);
        ActiveCoordinator active = context.getBean(ActiveCoordinator.class);
        await().atMost(PATIENCE)
                .until(() -> active.find().filter(Coordinator::ready).isPresent());

        Storage storage = context.getBean(Storage.class);
        engine = new Engine(storage, new EngineSettings(16 << 20, directory.resolve("worker"), true));
        worker = new Worker(WORKER, 2, engine, storage, new DirectReports(coordinator()), new WorkerListener() {});
        worker.start();
        worker.startLiveLogs(storage);
        Subscriptions queues = context.getBean(Subscriptions.class);
        subscriptions =
                List.of(queues.broadcasts("test", worker::stop, notice -> {}, worker::hear), queues.tasks(2, task -> {
                    worker.handle(task.message(), task.redelivered());
                    task.ack().run();
                }));
        await().atMost(PATIENCE).until(() -> coordinator().load().slots() > 0);
    }

    String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    Coordinator coordinator() {
        return context.getBean(ActiveCoordinator.class).coordinator();
    }

    String submit(JobRequest request) throws IOException {
        return context.getBean(JobService.class).submit(request, null).job().id();
    }

    String submit(String job, String name, Map<String, List<String>> params, Path input) throws IOException {
        return submit(JobRequest.of(job, name, params, List.of(input.toString()), null));
    }

    JobStatus awaitEnd(String id) {
        return coordinator().awaitEnd(id, PATIENCE);
    }

    /** Stores ended jobs that never ran. */
    void seed(List<JobStatus> jobs, List<AttemptStatus> attempts) {
        List<JobRow> rows = jobs.stream()
                .map(job -> new JobRow(job, specOf(job), null, null, 1, 0, null))
                .toList();
        context.getBean(ActiveCoordinator.class)
                .store()
                .commit(new Changes(rows, List.of(), attempts, List.of(), List.of()));
    }

    private static JobSpec specOf(JobStatus job) {
        return new JobSpec(
                job.job(),
                job.name(),
                Map.of(),
                URI.create("file:///"),
                List.of(),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
    }

    @Override
    public void close() throws IOException {
        subscriptions.forEach(subscription -> subscription.stop(PATIENCE));
        worker.drain(Duration.ZERO);
        engine.close();
        context.close();
        broker.close();
    }

    private record DirectReports(Coordinator coordinator) implements ReportQueue {
        @Override
        public void send(Report report) {
            coordinator.receive(report, () -> {});
        }

        @Override
        public void sendConfirmed(Report report) {
            send(report);
        }
    }
}
