package dev.fanfold.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfold.runtime.store.FencedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** Works in a schema of its own, which it drops, on the server that the environment names. */
@EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_POSTGRESQL_URL", matches = ".+")
class PostgresStateStoreTest extends JpaStoreContract {
    private static final String SCHEMA =
            "fanfold_test_" + UUID.randomUUID().toString().replace("-", "");

    @DynamicPropertySource
    static void useTheServer(DynamicPropertyRegistry settings) {
        String url = System.getenv("FANFOLD_TEST_POSTGRESQL_URL");
        settings.add("spring.datasource.url", () -> url + (url.contains("?") ? "&" : "?") + "currentSchema=" + SCHEMA);
        settings.add("spring.datasource.username", () -> System.getenv("FANFOLD_TEST_POSTGRESQL_USERNAME"));
        settings.add("spring.datasource.password", () -> System.getenv("FANFOLD_TEST_POSTGRESQL_PASSWORD"));
        settings.add("spring.flyway.schemas", () -> SCHEMA);
    }

    @AfterAll
    static void dropSchema(@Autowired JdbcTemplate jdbc) {
        jdbc.execute("drop schema " + SCHEMA + " cascade");
    }

    @Test
    void aStandbyWaitsUntilTheLockIsFree() throws SQLException {
        DatabaseLock standby = database.newLock(PATIENCE);

        assertThat(standby.tryAcquire()).isEmpty();
        assertThat(lock.renew(term)).isTrue();
        store().checkOwner();

        lock.release();
        assertThat(acquire(standby)).isEqualTo(term + 1);
        assertThat(lock.renew(term)).isFalse();
        standby.release();
    }

    @Test
    void aHolderThatPausesInMidCommitIsReplacedAndItsCommitFails() throws SQLException {
        lock.release();
        DatabaseLock paused = database.newLock(Duration.ofSeconds(2));
        int pausedTerm = acquire(paused);
        try (Connection commit = jdbc.getDataSource().getConnection();
                Statement statement = commit.createStatement()) {
            commit.setAutoCommit(false);
            statement.execute("select term from leadership for update");

            assertThat(acquire(lock)).isEqualTo(pausedTerm + 1);

            assertThatThrownBy(commit::commit).isInstanceOf(SQLException.class);
        }
        assertThatThrownBy(() -> database.store(pausedTerm).commit(adding("a"))).isInstanceOf(FencedException.class);
        assertThatThrownBy(() -> paused.renew(pausedTerm)).isInstanceOf(SQLException.class);
        assertThat(paused.renew(pausedTerm)).isFalse();
        paused.release();
    }

    @Test
    void aTermOutlastsALostConnectionIfNobodyElseWantsTheLock() {
        jdbc.execute(
                "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and objid = 'leadership'::regclass");

        await().pollInSameThread()
                .atMost(PATIENCE)
                .untilAsserted(() -> assertThatThrownBy(() -> lock.renew(term)).isInstanceOf(SQLException.class));
        await().pollInSameThread().atMost(PATIENCE).until(() -> lock.renew(term));
        store().commit(adding("a"));
        assertThat(store().job("a")).isPresent();
    }
}
