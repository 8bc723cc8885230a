package dev.fanfold.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.runtime.store.StateStoreContract;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.row.StoredJob;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.row.TaskState;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.AttemptStatus;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.scheduler.status.Page;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.jdbc.test.autoconfigure.AutoConfigureTestDatabase;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** What both databases must do, beyond what every store does. */
@DataJpaTest(showSql = false)
@AutoConfigureTestDatabase(replace = AutoConfigureTestDatabase.Replace.NONE)
@Import(Database.class)
@Transactional(propagation = Propagation.NOT_SUPPORTED)
@DirtiesContext
abstract class JpaStoreContract extends StateStoreContract {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    @Autowired
    Database database;

    @Autowired
    JdbcTemplate jdbc;

    DatabaseLock lock;
    int term;
    private JpaStateStore store;

    @BeforeEach
    void beginTerm() {
        Stream.of("attempt", "task", "job").forEach(table -> jdbc.update("delete from " + table));
        lock = database.newLock(Duration.ofMinutes(10));
        term = acquire(lock);
        store = database.store(term);
    }

    @AfterEach
    void endTerm() {
        lock.release();
    }

    @Override
    protected JpaStateStore store() {
        return store;
    }

    @Test
    void aFormerCoordinatorCanChangeNothing() {
        lock.release();
        JpaStateStore successor = database.store(acquire(lock));

        assertThatThrownBy(store::checkOwner).isInstanceOf(FencedException.class);
        assertThatThrownBy(() -> store.commit(adding("a"))).isInstanceOf(FencedException.class);
        successor.commit(adding("b"));
        assertThat(successor.jobs(null, 0, 10).items())
                .extracting(JobStatus::id)
                .containsExactly("b");
    }

    @Test
    void aCommitThatFailsHalfWayChangesNothing() {
        JobRow first = job("a", JobState.RUNNING, null);
        JobRow sameKey = new JobRow(
                job("b", JobState.RUNNING, null).status(), first.spec(), first.requestKey(), null, 0, 0, null);

        assertThatThrownBy(() ->
                        store.commit(new Changes(List.of(first, sameKey), List.of(), List.of(), List.of(), List.of())))
                .isInstanceOf(DataAccessException.class);
        assertThat(store.job("a")).isEmpty();
    }

    @Test
    void textOfAnyLengthAndAnyCharactersIsKept() {
        String text = "\0 é 😀 ' \\ ".repeat(200_000);
        TaskOutput output = new TaskOutput(URI.create("file:///a"), 1, 2, 3, null, Map.of(), List.of(text), null);
        TaskRow task = new TaskRow("a", 1, 0, TaskState.COMPLETED, 1, TaskRow.Spent.NOTHING, 1, output, 0, null);
        JobRow plain = job("a", JobState.RUNNING, null);
        JobRow job = new JobRow(
                plain.status(),
                plain.spec(),
                null,
                new PlanSummary(List.of(), false, false, 0, 0, List.of(text), null, null),
                0,
                0,
                null);

        store.commit(new Changes(List.of(job), List.of(task), List.of(), List.of(), List.of()));

        assertThat(store.load("a").orElseThrow().equals(new StoredJob(job, List.of(task), List.of())))
                .isTrue();
    }

    @Test
    void attemptsAreReadByRangeOfTasks() {
        List<AttemptStatus> attempts = List.of(
                attempt("a", 1, 0, 1, AttemptState.SUCCEEDED),
                attempt("a", 1, 1, 1, AttemptState.LOST),
                attempt("a", 1, 1, 2, AttemptState.RUNNING),
                attempt("a", 1, 2, 1, AttemptState.QUEUED),
                attempt("a", 2, 1, 1, AttemptState.QUEUED));
        store.commit(new Changes(List.of(), List.of(), attempts, List.of(), List.of()));

        assertThat(store.attemptsOfTasks("a", 1, 1, 2)).isEqualTo(attempts.subList(1, 3));
    }

    @Test
    void aSearchFindsAPartOfANameInAnyCaseAndHasNoWildcards() {
        List<JobRow> jobs = List.of(
                job("a ÉTÉ 100%", JobState.FAILED, null),
                job("b un été", JobState.RUNNING, null),
                job("c hiver 1000", JobState.RUNNING, null));
        store.commit(new Changes(jobs, List.of(), List.of(), List.of(), List.of()));

        assertThat(store.search("Été", null, 0, 9).items())
                .extracting(JobStatus::id)
                .containsExactly("b un été", "a ÉTÉ 100%");
        assertThat(store.search("été", JobState.FAILED, 0, 9).items())
                .extracting(JobStatus::id)
                .containsExactly("a ÉTÉ 100%");
        assertThat(store.search("été", null, 1, 9))
                .isEqualTo(new Page<>(List.of(jobs.get(0).status()), 2));
        assertThat(store.search("100%", null, 0, 9).total()).isEqualTo(1);
        assertThat(store.search(jobs.get(0).status().job(), null, 0, 9).total()).isEqualTo(3);
        assertThat(store.search("\0x", null, 0, 9).total()).isZero();
    }

    @Test
    void onlyJobsThatSucceededCanNeverRunAgain() {
        List<JobState> states = List.of(JobState.values());
        List<JobRow> jobs = IntStream.range(100, 330)
                .mapToObj(n -> job("j" + n, states.get(n % states.size()), null))
                .toList();
        store.commit(new Changes(jobs, List.of(), List.of(), List.of(), List.of()));

        List<JobSpec> visited = new ArrayList<>();
        store.forEachRunnableSpec(visited::add);

        assertThat(visited)
                .isEqualTo(jobs.stream()
                        .filter(job -> job.status().state() != JobState.SUCCEEDED)
                        .map(JobRow::spec)
                        .toList());
    }

    /** If this fails, a record has changed in a way that needs a migration. */
    @Test
    void rowsOfTheFirstSchemaStayReadable() {
        jdbc.execute((ConnectionCallback<Void>) connection -> {
            ScriptUtils.executeSqlScript(connection, new ClassPathResource("rows-of-schema-1.sql"));
            return null;
        });

        StoredJob stored = store.loadLive().get(0);

        assertThat(stored.job().spec().job()).isEqualTo("wordcount");
        assertThat(stored.job().plan().stages()).hasSize(2);
        assertThat(stored.tasks().get(0).output().bytes()).isEqualTo(1547);
        assertThat(stored.liveAttempts().get(0).id()).isEqualTo(new AttemptId("j1", 1, 0, 1));
    }

    static int acquire(DatabaseLock lock) {
        return await().pollDelay(Duration.ZERO)
                .pollInSameThread()
                .atMost(PATIENCE)
                .until(lock::tryAcquire, OptionalInt::isPresent)
                .getAsInt();
    }

    static Changes adding(String jobId) {
        return new Changes(List.of(job(jobId, JobState.QUEUED, null)), List.of(), List.of(), List.of(), List.of());
    }
}
