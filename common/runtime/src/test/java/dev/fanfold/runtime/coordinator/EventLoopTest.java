package dev.fanfold.runtime.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskParts;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.manifest.InMemoryManifests;
import dev.fanfold.runtime.manifest.Manifests;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.StagedPart;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps the loop by hand, over real files and a store that can be made to fail. */
class EventLoopTest implements TaskQueue, CoordinatorListener {
    private static final PlanSummary PLAN = new PlanSummary(
            List.of(new PlanSummary.Stage("map", 2, List.of()), new PlanSummary.Stage("reduce", 1, List.of(1))),
            false,
            false,
            1,
            1,
            List.of(),
            null,
            null);
    private static final String JOB = "0000000100000";
    private static final CoordinatorSettings SETTINGS =
            new CoordinatorSettings(Duration.ofSeconds(10), 10, Duration.ofHours(1), Duration.ofDays(1), 100);

    private final Storage storage = Storages.standard();
    private final StateStore rows = new InMemoryStateStore();
    private final Manifests manifests = new InMemoryManifests();
    private final Queue<Runnable> background = new ArrayDeque<>();
    private final Queue<TaskMessage> published = new ArrayDeque<>();
    private final List<String> transcript = new ArrayList<>();
    private Consumer<Changes> beforeCommit = changes -> {};
    private Consumer<Changes> afterCommit = changes -> {};
    private boolean fenced;
    private long now = 1_000_000;
    private EventLoop loop;
    private Requests requests;

    @TempDir
    Path scratch;

    @TempDir
    Path data;

    @BeforeEach
    void start() {
        StateStore store = new ForwardingStore(rows) {
            @Override
            public void commit(Changes changes) {
                checkOwner();
                beforeCommit.accept(changes);
                rows.commit(changes);
                transcript.add("commit");
                afterCommit.accept(changes);
            }

            @Override
            public void checkOwner() {
                if (fenced) {
                    throw new FencedException("Another coordinator has taken over.");
                }
            }
        };
        JobFiles files = new StoredJobFiles(storage, manifests, scratch.toUri());
        loop = new EventLoop(
                store, this, files, SETTINGS, SimulatedCoordinator.SETTINGS, this, background::add, () -> now);
        requests = new Requests(loop, store, files);
        heartbeat();
    }

    @Test
    void aBatchIsOneTransactionAfterWhichTasksArePublishedAndReportsAcknowledged() {
        reachMaps(null);

        finish(published.remove());
        finish(published.remove());
        settle();

        assertThat(transcript).containsExactly("commit", "ack 1-0#1", "ack 1-1#1", "commit", "publish 2-0#1");
    }

    @Test
    void aFailedTransactionPublishesNothingAndItsEventsAreAppliedAgain() {
        reachMaps(null);
        beforeCommit = failingOnce();

        finish(published.remove());
        finish(published.remove());
        settle();

        assertThat(transcript)
                .startsWith("problem: storing a batch", "commit")
                .containsOnlyOnce("ack 1-0#1", "ack 1-1#1", "publish 2-0#1");
    }

    @Test
    void anEventThatFailsAloneIsSetAsideAndTheOthersGoOn() {
        reachMaps(null);
        beforeCommit = changes -> {
            if (changes.tasks().stream().anyMatch(task -> task.task() == 0 && task.output() != null)) {
                throw new IllegalStateException("value too long");
            }
        };

        finish(published.remove());
        finish(published.remove());
        settle();

        assertThat(transcript).contains("problem: applying an event, which is set aside", "ack 1-0#1", "ack 1-1#1");
        assertThat(rows.tasks(JOB, 1, 0, 9))
                .extracting(TaskRow::state)
                .containsExactly(TaskState.QUEUED, TaskState.COMPLETED);
    }

    @Test
    void aSubmissionWhoseTransactionOnlySeemedToFailMakesOneJob() {
        afterCommit = failingOnce();

        Submission submission = answer(requests.submit(JOB, Specs.named(null, 0), null));

        assertThat(submission.created()).isTrue();
        assertThat(rows.jobs(null, 0, 9).total()).isEqualTo(1);
    }

    @Test
    void aCoordinatorThatWakesFencedStopsNothingAndAcknowledgesNothing() {
        reachMaps(null);
        fenced = true;

        loop.receive(new Report.Started(new AttemptId(JOB, 1, 0, 2), "A"), () -> transcript.add("ack"));

        assertThatThrownBy(this::settle).isInstanceOf(FencedException.class);
        CompletableFuture<JobStatus> cancel = requests.cancel(JOB);
        loop.halt(new FencedException("fenced"));
        background.forEach(Runnable::run);
        assertThat(transcript).isEmpty();
        assertThat(cancel).isCompletedExceptionally();
    }

    @Test
    void aRepeatedNameGivesTheSameLiveJobAndARepeatedRequestKeyAnyJob() {
        CompletableFuture<Submission> first = requests.submit("a", Specs.named("nightly", 0), null);
        CompletableFuture<Submission> inTheSameBatch = requests.submit("b", Specs.named("nightly", 0), null);
        answer(requests.submit("c", Specs.named(null, 0), "key"));
        answer(requests.cancel("a"));
        answer(requests.cancel("c"));

        assertThat(List.of(
                        answer(first),
                        answer(inTheSameBatch),
                        answer(requests.submit("d", Specs.named("nightly", 0), null)),
                        answer(requests.submit("e", Specs.named(null, 0), "key"))))
                .extracting(submission -> submission.job().id(), Submission::created)
                .containsExactly(tuple("a", true), tuple("a", false), tuple("d", true), tuple("c", false));
    }

    @Test
    void aNameCannotStandForAnotherJob() {
        answer(requests.submit("a", Specs.named("nightly", 0), null));

        assertThatThrownBy(() -> answer(requests.submit("b", Specs.named("nightly", 7), null)))
                .hasMessageContaining("Job a has the same name");
    }

    @Test
    void scratchDataGoesAfterTheCommitAndLogsStayUntilTheJobIsForgotten() {
        reachMaps(output());
        finishAll();

        assertThat(data.toFile().list()).containsExactly("out");
        assertThat(data.resolve("out/mr-out-0")).hasContent("2-0");
        assertThat(scratch.resolve("jobs")).isEmptyDirectory();
        pass(Duration.ofHours(23));
        assertThat(scratch.resolve("logs/" + JOB)).isNotEmptyDirectory();

        pass(Duration.ofHours(2));
        assertThat(rows.job(JOB)).isEmpty();
        assertThat(scratch.resolve("logs")).isEmptyDirectory();
    }

    @Test
    void aCoordinatorThatDiesAfterRenamingTheOutputStillRecordsSuccess() {
        reachMaps(output());
        beforeCommit = changes -> {
            if (changes.jobs().stream().anyMatch(job -> job.status().state() == JobState.SUCCEEDED)) {
                throw new FencedException("killed");
            }
        };
        assertThatThrownBy(this::finishAll).isInstanceOf(FencedException.class);
        beforeCommit = changes -> {};

        start();

        assertThat(rows.job(JOB).orElseThrow().status().state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(published).isEmpty();
        assertThat(data.resolve("out/mr-out-0")).hasContent("2-0");
    }

    @Test
    void aStreamedResultStaysUntilItIsReleased() throws IOException {
        reachMaps(null);
        finishAll();
        pass(Duration.ofMinutes(59));
        JobResults results = new JobResults(rows, storage, () -> now);
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        results.copy(results.joinable(JOB, 0), copy);
        assertThat(copy.toString(UTF_8)).isEqualTo("2-0");
        assertThat(scratch.resolve("jobs")).isEmptyDirectory();

        answer(requests.releaseResult(JOB));

        assertThat(scratch.resolve("results")).isEmptyDirectory();
        assertThatThrownBy(() -> results.parts(JOB)).hasMessageContaining("no longer kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2-1", "2-", "2-00"})
    void aDamagedResultIsNeverCopiedAsWhole(String damaged) throws IOException {
        reachMaps(null);
        finishAll();
        JobResults results = new JobResults(rows, storage, () -> now);
        Files.writeString(Locations.toPath(results.parts(JOB).get(0).location()), damaged);
        ByteArrayOutputStream copy = new ByteArrayOutputStream();

        assertThatThrownBy(() -> results.copy(results.joinable(JOB, 0), copy)).hasMessageContaining("has changed");
        assertThat(copy.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneLostFileLeadsToAllTheOthersOfItsStage(boolean otherIsCutShort) throws IOException {
        reachMaps(null);
        finish(published.remove());
        finish(published.remove());
        settle();
        if (otherIsCutShort) {
            Files.writeString(scratch.resolve("jobs/" + JOB + "-1/1-1"), "1");
        }

        report(published.remove(), new TaskResult.LostInput(1, 0, 1, "gone"));
        settle();

        assertThat(published)
                .extracting(EventLoopTest::name)
                .isEqualTo(otherIsCutShort ? List.of("1-0#2", "1-1#2") : List.of("1-0#2"));
    }

    @Test
    void aFailedJobKeepsItsFinishedTasksForAWhile() {
        reachMaps(output());
        finish(published.remove());
        report(published.remove(), new TaskResult.Failed(FailureKind.USER_CODE, "It broke.", null, null));
        settle();

        pass(Duration.ofMinutes(59));
        assertThat(scratch.resolve("jobs")).isNotEmptyDirectory();
        pass(Duration.ofMinutes(2));

        assertThat(scratch.resolve("jobs")).isEmptyDirectory();
        assertThat(rows.job(JOB).orElseThrow().cleanUpAt()).isNull();
    }

    @Test
    void whatAnAttemptWritesAfterItsJobWasCancelledGoesWhenItReports() {
        reachMaps(output());
        finish(published.remove());
        finish(published.remove());
        settle();
        answer(requests.cancel(JOB));
        pass(SETTINGS.keepScratch());

        finish(published.remove());
        assertThat(data).isNotEmptyDirectory();
        settle();

        assertThat(data).isEmptyDirectory();
    }

    @Test
    void orphansGoAndEverythingElseStays() throws IOException {
        reachMaps(null);
        for (String directory : List.of(
                "jobs/000000020000a-1",
                "results/000000020000a-1",
                "logs/000000020000a",
                "jobs/" + JOB + "-0",
                "jobs/notes")) {
            Files.createDirectories(scratch.resolve(directory));
        }

        pass(Duration.ofSeconds(5));

        assertThat(scratch.resolve("jobs").toFile().list()).containsExactlyInAnyOrder(JOB + "-1", "notes");
        assertThat(scratch.resolve("logs").toFile().list()).containsExactly(JOB);
        assertThat(scratch.resolve("results")).isEmptyDirectory();
    }

    @Test
    void aResultInFoldersIsListedAndServedAfterItsStagingPlaceIsGone() throws IOException {
        reachMaps(output());
        finish(published.remove());
        finish(published.remove());
        settle();
        TaskMessage reduce = published.remove();
        Manifest manifest = manifests.read(reduce.manifest());
        URI location = Locations.child(manifest.directory(), "part");
        CRC32C crc = new CRC32C();
        crc.update('x');
        List<StagedPart> staged = new ArrayList<>();
        for (String folder : List.of("a%3D1/", "a%3D2%25/", "a%3D3/")) {
            URI source = PartLists.source(location, staged.size());
            storage.writeAll(source, new byte[] {'x'}, false);
            staged.add(new StagedPart(folder + "mr-out-0.csv", source, 1, staged.size(), crc.getValue()));
        }
        TaskParts parts = PartLists.report(storage, staged, 0, Locations.child(manifest.logs(), "parts"));
        report(
                reduce,
                new TaskResult.Completed(
                        new TaskOutput(location, 1, crc.getValue(), 3, null, null, parts, Map.of(), List.of(), null)));
        settle();
        pass(Duration.ofHours(2));

        JobResults results = new JobResults(rows, storage, () -> now);
        assertThat(data.toFile().list()).containsExactly("out");
        assertThat(results.parts(JOB)).hasSize(3);
        assertThat(results.parts(JOB, 1, 1))
                .extracting(ResultPart::name, ResultPart::records)
                .containsExactly(tuple("a=2%/mr-out-0.csv", 1L));
        ByteArrayOutputStream served = new ByteArrayOutputStream();
        results.copy(results.parts(JOB).get(1), served);
        assertThat(served.toString(UTF_8)).isEqualTo("x");
        assertThatThrownBy(() -> results.copy(results.joinable(JOB, 0), served))
                .hasMessageContaining("lies in folders");
    }

    private OutputSpec output() {
        return new OutputSpec(Locations.child(data.toUri(), "out/"), false, false, OutputSpec.Compression.NONE);
    }

    private static Consumer<Changes> failingOnce() {
        AtomicBoolean failed = new AtomicBoolean();
        return changes -> {
            if (!failed.getAndSet(true)) {
                throw new IllegalStateException("connection reset");
            }
        };
    }

    private void reachMaps(OutputSpec output) {
        answer(requests.submit(JOB, Specs.of(null, output, new Policy(1, null, null, 0)), null));
        finish(published.remove());
        settle();
        transcript.clear();
    }

    private void finishAll() {
        while (!published.isEmpty()) {
            finish(published.remove());
            settle();
        }
    }

    /** Writes a task's file and log, and reports it done. */
    private void finish(TaskMessage task) {
        String name = task.attempt().stage() + "-" + task.attempt().task();
        byte[] content = name.getBytes(UTF_8);
        CRC32C crc = new CRC32C();
        crc.update(content);
        try {
            Manifest manifest = manifests.read(task.manifest());
            URI location = Locations.child(manifest.directory(), name);
            storage.writeAll(location, content, false);
            storage.writeAll(Locations.child(manifest.logs(), name), content, false);
            TaskOutput output =
                    new TaskOutput(location, content.length, crc.getValue(), 1, null, Map.of(), List.of(), null);
            report(
                    task,
                    task.attempt().stage() == 0
                            ? new TaskResult.Planned(output, PLAN)
                            : new TaskResult.Completed(output));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void report(TaskMessage task, TaskResult result) {
        loop.receive(new Report.Finished(task.attempt(), "A", result, 1000), () -> transcript.add("ack " + name(task)));
    }

    private void heartbeat() {
        loop.receive(new Report.Heartbeat("A", 2, null, List.of()), () -> {});
        settle();
    }

    /** Jumps ahead, and gives housekeeping two rounds. */
    private void pass(Duration time) {
        for (long step : new long[] {time.toMillis(), Housekeeping.SEARCH_MILLIS}) {
            now += step;
            loop.tick();
            settle();
        }
    }

    private <T> T answer(CompletableFuture<T> reply) {
        settle();
        return requireNonNull(reply.getNow(null));
    }

    private void settle() {
        while (loop.hasWork() || !background.isEmpty()) {
            loop.runBatch();
            while (!background.isEmpty()) {
                background.remove().run();
            }
            if (loop.load() != null && loop.load().workers() == 0) {
                loop.receive(new Report.Heartbeat("A", 2, null, List.of()), () -> {});
            }
        }
    }

    private static String name(TaskMessage task) {
        return task.attempt().toString().substring(task.attempt().jobId().length() + 1);
    }

    @Override
    public void publish(List<TaskMessage> tasks) {
        published.addAll(tasks);
        tasks.forEach(task -> transcript.add("publish " + name(task)));
    }

    @Override
    public void broadcast(Stop stop) {
        transcript.add("stop " + stop.attempts());
    }

    @Override
    public void echo(Report.Echo echo) {}

    @Override
    public long depth() {
        return published.size();
    }

    @Override
    public void problem(String what, Throwable cause) {
        transcript.add("problem: " + what);
    }
}
