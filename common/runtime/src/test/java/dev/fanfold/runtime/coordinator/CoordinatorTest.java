package dev.fanfold.runtime.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.runtime.queue.TaskQueue;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.runtime.store.InMemoryStateStore;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The coordinator as its clients see it, on its own threads and with no worker. */
@Timeout(120)
class CoordinatorTest implements TaskQueue, CoordinatorListener {
    private final CompletableFuture<Throwable> halted = new CompletableFuture<>();
    private volatile Runnable beforeCommit = () -> {};
    private Coordinator coordinator;

    @TempDir
    Path directory;

    @BeforeEach
    void start() {
        StateStore store = new ForwardingStore(new InMemoryStateStore()) {
            @Override
            public void commit(Changes changes) {
                beforeCommit.run();
                super.commit(changes);
            }
        };
        coordinator = Coordinator.start(
                store,
                this,
                Storages.standard(),
                directory.resolve("scratch").toUri(),
                CoordinatorSettings.DEFAULT,
                this);
    }

    @AfterEach
    void stop() {
        coordinator.close();
    }

    @Test
    void jobsAreListedNewestFirstAndAWaiterHearsOfTheEnd() {
        String first = submit(Specs.named(null, 0));
        String second = submit(Specs.named(null, 0));
        assertThat(coordinator.awaitEnd(first, Duration.ofMillis(1)).state()).isEqualTo(JobState.QUEUED);
        CompletableFuture<JobStatus> waiter =
                CompletableFuture.supplyAsync(() -> coordinator.awaitEnd(first, Duration.ofHours(1)));

        coordinator.cancel(first);

        assertThat(waiter.join().state()).isEqualTo(JobState.CANCELLED);
        assertThat(coordinator.jobs(null, 0, 9).items())
                .extracting(JobStatus::id)
                .containsExactly(second, first);
        assertThat(coordinator.load().liveJobs()).isEqualTo(1);
    }

    @Test
    void anOutputThatHasFilledRefusesANewJobAndARetryButNotARepeatedName() throws IOException {
        Path out = directory.resolve("out");
        OutputSpec output =
                new OutputSpec(Locations.asDirectory(out.toUri()), false, false, OutputSpec.Compression.NONE);
        JobSpec nightly = Specs.of("nightly", output, Policy.DEFAULT);
        String id = submit(nightly);
        Files.writeString(Files.createDirectory(out).resolve("mr-out-0"), "");
        assertThat(submit(nightly)).isEqualTo(id);

        coordinator.cancel(id);
        assertThatThrownBy(() -> submit(nightly)).isInstanceOf(RefusedException.class);
        assertThatThrownBy(() -> coordinator.retry(id)).isInstanceOf(RefusedException.class);
    }

    @Test
    void aNameStandsForOneJobUntilThatIsCancelled() {
        JobSpec nightly = Specs.named("nightly", 0);
        Submission first = coordinator.submit(nightly, "first request");
        String id = first.job().id();

        assertThat(List.of(first, coordinator.submit(nightly, "first request"), coordinator.submit(nightly, "second")))
                .extracting(submission -> submission.job().id(), Submission::created, Submission::earlier)
                .containsExactly(tuple(id, true, false), tuple(id, false, false), tuple(id, false, true));

        coordinator.cancel(id);
        Submission next = coordinator.submit(Specs.named("nightly", 5), "third");
        assertThat(next.created()).isTrue();
        assertThatThrownBy(() -> coordinator.retry(id))
                .hasMessageContaining(next.job().id() + " has been submitted");

        coordinator.cancel(next.job().id());
        assertThat(coordinator.retry(id).state()).isEqualTo(JobState.QUEUED);
    }

    @Test
    void senselessRequestsAreRefusedWithTheirCause() {
        assertThatThrownBy(() -> submit(Specs.named("n".repeat(201), 0))).hasMessageContaining("limit of 200");
        assertThatThrownBy(() -> submit(Specs.of(null, null, new Policy(0, null, null, 0))))
                .hasMessageContaining("at least 1 attempt");
        assertThatThrownBy(() -> coordinator.cancel("unknown")).hasMessage("There is no job unknown.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFenceOrAnErrorHaltsTheCoordinatorAndNoClientIsLeftWaiting(boolean error) {
        beforeCommit = () -> {
            if (error) {
                throw new OutOfMemoryError("the cause");
            }
            throw new FencedException("the cause");
        };

        for (int request = 0; request < 2; request++) {
            assertThatThrownBy(() -> submit(Specs.named(null, 0)))
                    .hasRootCauseMessage("the cause")
                    .isInstanceOfSatisfying(
                            RequestException.class,
                            refusal -> assertThat(refusal.reason()).isEqualTo(RequestException.Reason.UNAVAILABLE));
        }

        assertThat(halted.join()).hasMessage("the cause");
        assertThat(coordinator.ready()).isFalse();
    }

    private String submit(JobSpec spec) {
        return coordinator.submit(spec, null).job().id();
    }

    @Override
    public void halted(Throwable cause) {
        halted.complete(cause);
    }

    @Override
    public void publish(List<TaskMessage> tasks) {}

    @Override
    public void broadcast(Stop stop) {}

    @Override
    public void echo(Report.Echo echo) {}

    @Override
    public long depth() {
        return 0;
    }
}
