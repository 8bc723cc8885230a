package dev.fanfold.coordinator.store;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The way into the database: its lock, and a store for each term that the lock grants. */
@Component
public class Database {
    private final DataSource dataSource;
    private final JdbcTemplate jdbc;
    private final DatabaseKind kind;
    private final RowWriter writer;
    private final JobRepository jobs;
    private final TaskRepository tasks;
    private final AttemptRepository attempts;
    private final TransactionTemplate snapshots;

    Database(
            HikariDataSource dataSource,
            PlatformTransactionManager transactions,
            JobRepository jobs,
            TaskRepository tasks,
            AttemptRepository attempts) {
        this.dataSource = dataSource;
        this.jobs = jobs;
        this.tasks = tasks;
        this.attempts = attempts;
        jdbc = new JdbcTemplate(dataSource);
        kind = DatabaseKind.of(dataSource.getJdbcUrl());
        writer = new RowWriter(new TransactionTemplate(transactions), jdbc, kind, jobs, attempts);
        snapshots = new TransactionTemplate(transactions);
        snapshots.setReadOnly(true);
        snapshots.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    }

    /** Returns a new contender for the lock. */
    public DatabaseLock newLock(Duration takeoverAfter) {
        return switch (kind) {
            case H2 -> new EmbeddedLock(jdbc);
            case POSTGRESQL ->
                new PostgresLock(
                        DataSourceBuilder.derivedFrom(dataSource)
                                .type(SimpleDriverDataSource.class)
                                .build(),
                        takeoverAfter);
        };
    }

    public JpaStateStore store(int term) {
        return new JpaStateStore(term, writer, jobs, tasks, attempts, snapshots);
    }

    /** Returns the random name that this database was given when it was created. */
    public String clusterId() {
        return requireNonNull(jdbc.queryForObject("select cluster_id from leadership", String.class));
    }
}
