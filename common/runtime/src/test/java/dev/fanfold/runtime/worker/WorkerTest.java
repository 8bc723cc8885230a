package dev.fanfold.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.engine.TaskEngine;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.Waiting;
import dev.fanfold.runtime.manifest.InMemoryManifests;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.queue.ReportQueue;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class WorkerTest implements ReportQueue {
    private static final URI MANIFEST = URI.create("file:///manifest");
    private static final TaskResult DONE =
            new TaskResult.Completed(new TaskOutput(MANIFEST, 0, 0, 0, null, Map.of(), List.of(), null));

    private final List<Report> reports = new CopyOnWriteArrayList<>();
    private final List<Report> confirmed = new CopyOnWriteArrayList<>();
    private final List<Report> inMemory = new CopyOnWriteArrayList<>();
    private final Map<Integer, Running> running = new ConcurrentHashMap<>();
    private final List<Assignment> assignments = new CopyOnWriteArrayList<>();
    private final InMemoryManifests manifests = new InMemoryManifests();
    private final AtomicInteger refusals = new AtomicInteger();
    private final Worker worker =
            new Worker("A", 2, this::run, Storages.standard(), manifests, this, new WorkerListener() {});
    private volatile boolean brokerUp = true;
    private volatile boolean deaf;

    /** A task that runs until the test gives it a result. */
    private record Running(TaskControl control, BlockingQueue<TaskResult> result) {}

    @BeforeEach
    void storeTheManifest(@TempDir Path directory) {
        JobSpec spec = new JobSpec(
                "job",
                null,
                Map.of(),
                MANIFEST,
                List.of(),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
        manifests.write(MANIFEST, new Manifest(spec, null, Map.of(), directory.toUri(), directory.toUri(), null));
    }

    @Test
    void aTaskIsReportedStartedThenFinishedBeforeItsDeliveryMayBeAcknowledged() throws Exception {
        Thread delivery = start(task(0));
        Waiting.until(() -> reports.contains(new Report.Started(id(0), "A")));
        assertThat(worker.idleFor()).isZero();

        finish(0);
        delivery.join();

        assertThat(resultOf(0)).isEqualTo(DONE);
        assertThat(worker.running()).isZero();
        assertThat(worker.idleFor()).isPositive();
    }

    @Test
    void onlyAShortRepeatableTaskIsReportedWithoutTheBrokersDisk() throws Exception {
        assertThat(reportOfTask(false, 0)).isNotIn(inMemory);
        assertThat(reportOfTask(true, 30)).isNotIn(inMemory);

        // On a busy machine, any one task may turn out long.
        while (inMemory.isEmpty()) {
            Report.Finished report = reportOfTask(true, 0);
            assertThat(inMemory.contains(report)).isEqualTo(report.runMillis() < 20);
        }
    }

    private Report.Finished reportOfTask(boolean repeatable, long millis) {
        TaskEngine engine = (assignment, control) -> {
            control.reportRepeatable(repeatable);
            for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
                LockSupport.parkNanos(1_000_000);
            }
            return DONE;
        };
        new Worker("A", 1, engine, Storages.standard(), manifests, this, new WorkerListener() {})
                .handle(task(0), false);
        return (Report.Finished) confirmed.get(confirmed.size() - 1);
    }

    @Test
    void aTaskDuringWhichTheLinkToStorageDroppedIsHandedBackWhateverItsResult() {
        AtomicLong outages = new AtomicLong();
        Storage dropping = (Storage) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> outages.get());
        TaskEngine engine = (assignment, control) -> {
            outages.incrementAndGet();
            return DONE;
        };

        new Worker("A", 1, engine, dropping, manifests, this, new WorkerListener() {}).handle(task(0), false);

        assertThat(resultOf(0)).isEqualTo(new TaskResult.Stopped());
    }

    @Test
    void twoExecutionsOfOneVersionWriteToDifferentPaths() throws Exception {
        for (int run = 0; run < 2; run++) {
            Thread delivery = start(task(0));
            finish(0);
            delivery.join();
        }

        assertThat(assignments).extracting(Assignment::prefix).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aRedeliveredMessageIsReportedAndNeverRun() {
        worker.handle(task(0), true);

        assertThat(confirmed).containsExactly(new Report.Redelivered(id(0), "A"));
        assertThat(assignments).isEmpty();
    }

    @Test
    void aHeartbeatNamesWhatIsHeldWithItsProgress() {
        start(task(0));
        running.get(0).control().reportProgress(0.25);
        running.get(0).control().reportPlace("a.txt");
        worker.setProblem("no storage");

        assertThat(heartbeat())
                .isEqualTo(new Report.Heartbeat(
                        "A", 2, "no storage", List.of(new Report.Held(id(0), false, 0.25, "a.txt")), List.of("a")));
    }

    @Test
    void aResultOutlastsAnOutageOfTheBrokerAndStaysInTheHeartbeats() throws Exception {
        Thread delivery = start(task(0));
        brokerUp = false;
        finish(0);
        Waiting.until(() -> refusals.get() >= 2);
        assertThat(heartbeat().held()).hasSize(1);

        brokerUp = true;
        delivery.join();

        assertThat(resultOf(0)).isEqualTo(DONE);
    }

    @Test
    void aStopEndsOnlyTheVersionThatItNames() throws Exception {
        Thread delivery = start(task(0));

        worker.stop(new Stop(List.of(new AttemptId("a", 1, 0, 2))));
        assertThat(running.get(0).control().isStopped()).isFalse();
        worker.stop(new Stop(List.of(id(0))));
        delivery.join();

        assertThat(resultOf(0)).isEqualTo(new TaskResult.Stopped());
    }

    @Test
    void anAttemptThatWasStoppedBeforeItArrivedIsSkipped() {
        worker.stop(new Stop(List.of(id(0))));

        worker.handle(task(0), false);

        assertThat(assignments).isEmpty();
    }

    @Test
    void aTaskThatIgnoresItsTimeoutIsReportedAndCostsNoSlot() throws Exception {
        deaf = true;

        start(new TaskMessage(id(0), MANIFEST, 2, true, null, Duration.ofSeconds(1)))
                .join();

        assertThat(resultOf(0)).isInstanceOfSatisfying(TaskResult.Failed.class, failed -> {
            assertThat(failed.kind()).isEqualTo(FailureKind.TIMEOUT);
            assertThat(failed.trace()).contains("WorkerTest");
        });
        assertThat(confirmed).last().extracting("blame").isNull();
        deaf = false;
        start(task(1));
        finish(0);
    }

    @Test
    void aManifestThatDoesNotComeTimesOut() {
        Manifests hung = new Manifests() {
            @Override
            public void write(URI name, Manifest manifest) {}

            @Override
            public Manifest read(URI name) throws IOException {
                while (!Thread.interrupted()) {
                    LockSupport.park();
                }
                throw new InterruptedIOException();
            }
        };

        new Worker("A", 1, this::run, Storages.standard(), hung, this, new WorkerListener() {})
                .handle(new TaskMessage(id(0), MANIFEST, 2, false, null, Duration.ofMillis(100)), false);

        assertThat(resultOf(0)).isInstanceOfSatisfying(TaskResult.Failed.class, failed -> {
            assertThat(failed.kind()).isEqualTo(FailureKind.TIMEOUT);
            assertThat(failed.message()).startsWith("Reading /manifest took longer than 100 ms.");
        });
    }

    @Test
    void aJobIsNamedInHeartbeatsUntilItHasEndedAndNoTaskOfItsRuns() throws Exception {
        Stop ended = new Stop(List.of(AttemptId.wholeJob("a")));
        Thread delivery = start(task(0));
        worker.stop(ended);
        assertThat(heartbeat().jobs()).containsExactly("a");

        finish(0);
        delivery.join();

        Waiting.until(() -> {
            worker.stop(ended);
            return heartbeat().jobs().isEmpty();
        });
    }

    @Test
    void aTaskThatMustRunAloneWaitsForTheOthersAndHoldsBackLaterOnes() {
        start(task(0));
        deliver(new TaskMessage(id(1), MANIFEST, 2, true, null, null));
        Thread later = deliver(task(2));
        assertThat(heartbeat().held()).extracting(Report.Held::waiting).containsExactly(false, true, true);

        finish(0);
        Waiting.until(() -> running.containsKey(1));
        running.get(1).control().reportPlace("deadly.txt");

        assertThat(confirmed).contains(new Report.Started(id(1), "A"));
        assertThat(confirmed)
                .filteredOn(Report.Heartbeat.class::isInstance)
                .singleElement()
                .asString()
                .contains("deadly.txt");
        assertThat(running).containsOnlyKeys(1);
        finish(1);
        Waiting.until(() -> running.containsKey(2));
        assertThat(later.isAlive()).isTrue();
    }

    @Test
    void aBackupThatShouldAvoidThisWorkerIsHandedBack() {
        worker.handle(new TaskMessage(id(0), MANIFEST, 2, false, "A", null), false);

        assertThat(resultOf(0)).isEqualTo(new TaskResult.Stopped());
        assertThat(assignments).isEmpty();
    }

    @Test
    void anUnreadableManifestIsNamed() {
        worker.handle(new TaskMessage(id(0), URI.create("file:///elsewhere"), 2, false, null, null), false);

        assertThat(confirmed)
                .singleElement()
                .isInstanceOf(Report.ManifestLost.class)
                .asString()
                .contains("Worker A cannot read /elsewhere");
    }

    @Test
    void drainingFinishesRunningTasksAndHandsBackNewOnes() throws Exception {
        start(task(0));
        Thread draining = new Thread(() -> worker.drain(Duration.ofMinutes(5)));
        draining.start();
        Waiting.until(() -> heartbeat().problem() != null);

        worker.handle(task(1), false);
        finish(0);
        draining.join();

        assertThat(resultOf(0)).isEqualTo(DONE);
        assertThat(resultOf(1)).isEqualTo(new TaskResult.Stopped());
        assertThat(reports).last().isEqualTo(new Report.Left("A"));
    }

    @Test
    void drainingHandsBackWhatOutlastsTheGrace() throws Exception {
        Thread delivery = start(task(0));

        worker.drain(Duration.ZERO);
        delivery.join();

        assertThat(resultOf(0)).isEqualTo(new TaskResult.Stopped());
    }

    @AfterEach
    void finishWhatRuns() {
        worker.drain(Duration.ZERO);
    }

    private TaskResult run(Assignment assignment, TaskControl control) {
        Running task = new Running(control, new LinkedBlockingQueue<>());
        assignments.add(assignment);
        boolean ignoresStops = deaf;
        running.put(assignment.task(), task);
        while (true) {
            try {
                return task.result().take();
            } catch (InterruptedException e) {
                if (!ignoresStops) {
                    return new TaskResult.Failed(FailureKind.USER_CODE, "Interrupted.", null, null);
                }
            }
        }
    }

    private Thread start(TaskMessage message) {
        Thread delivery = deliver(message);
        Waiting.until(() -> running.containsKey(message.attempt().task()));
        return delivery;
    }

    /** Returns once the worker waits: for a slot, or for the task. */
    private Thread deliver(TaskMessage message) {
        Thread delivery = new Thread(() -> worker.handle(message, false));
        delivery.start();
        Waiting.until(() -> EnumSet.of(Thread.State.WAITING, Thread.State.TIMED_WAITING, Thread.State.TERMINATED)
                .contains(delivery.getState()));
        return delivery;
    }

    private void finish(int task) {
        running.remove(task).result().add(DONE);
    }

    private Report.Heartbeat heartbeat() {
        worker.sendHeartbeat();
        return (Report.Heartbeat) reports.stream()
                .filter(Report.Heartbeat.class::isInstance)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    private TaskResult resultOf(int task) {
        return confirmed.stream()
                .flatMap(report -> report instanceof Report.Finished finished
                                && finished.attempt().equals(id(task))
                        ? Stream.of(finished.result())
                        : Stream.empty())
                .findFirst()
                .orElseThrow();
    }

    private static AttemptId id(int task) {
        return new AttemptId("a", 1, task, 1);
    }

    private static TaskMessage task(int task) {
        return new TaskMessage(id(task), MANIFEST, 2, false, null, null);
    }

    @Override
    public void send(Report report) {
        reports.add(report);
    }

    @Override
    public void sendConfirmedInMemory(Report report) throws IOException {
        sendConfirmed(report);
        inMemory.add(report);
    }

    @Override
    public void sendConfirmed(Report report) throws IOException {
        if (!brokerUp) {
            refusals.incrementAndGet();
            throw new IOException("Connection refused");
        }
        confirmed.add(report);
        reports.add(report);
    }
}
