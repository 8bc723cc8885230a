package dev.fanfold.coordinator.store;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.fanfold.cluster.watch.ProblemLog;
import java.time.Duration;
import javax.sql.DataSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The way into the database: its lock, and a store for each term that the lock grants. */
@Component
public class Database {
    private final ProblemLog problems = new ProblemLog(LoggerFactory.getLogger(Database.class));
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

    /** H2 also writes when it compacts, and that must be on disk before it reuses the old space, two seconds later. */
    @Scheduled(fixedDelay = 500)
    void syncCompaction() {
        try {
            if (kind == DatabaseKind.H2) {
                H2File.sync(jdbc);
            }
        } catch (RuntimeException e) {
            problems.warn("The database's file cannot be synced", e);
        }
    }

    /** Returns the random name that this database was given when it was created. */
    public String clusterId() {
        return requireNonNull(jdbc.queryForObject("select cluster_id from leadership", String.class));
    }
}
