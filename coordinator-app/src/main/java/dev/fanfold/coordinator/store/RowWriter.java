package dev.fanfold.coordinator.store;

import static java.util.Objects.requireNonNull;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.scheduler.row.Changes;
import dev.fanfold.scheduler.row.TaskRow;
import dev.fanfold.scheduler.status.AttemptStatus;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Writes a batch of changes as one fenced, durable transaction. Tasks and attempts change thousands of times a second,
 * so they go as batched upserts, where JPA would select each row first.
 */
final class RowWriter {
    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;
    private final DatabaseKind kind;
    private final JobRepository jobs;
    private final AttemptRepository attempts;
    private final String upsertTask;
    private final String upsertAttempt;

    RowWriter(
            TransactionTemplate transactions,
            JdbcTemplate jdbc,
            DatabaseKind kind,
            JobRepository jobs,
            AttemptRepository attempts) {
        this.transactions = transactions;
        this.jdbc = jdbc;
        this.kind = kind;
        this.jobs = jobs;
        this.attempts = attempts;
        upsertTask = kind.upsert("task", List.of("job_id", "stage", "task"), List.of("state", "version", "content"));
        upsertAttempt = kind.upsert(
                "attempt",
                List.of("job_id", "stage", "task", "version"),
                List.of("live", "irregular", "has_log", "content"));
    }

    void commit(int term, Changes changes) {
        transactions.executeWithoutResult(transaction -> {
            // With the row locked, no new term can begin between this check and the commit.
            checkTerm(term, "select term from leadership for update");
            changes.jobs().forEach(job -> jobs.saveAndFlush(new JobEntity(job)));
            writeTasks(changes.tasks());
            writeAttempts(changes.attempts());
            changes.staleReports().forEach(this::markStale);
            changes.deletedJobs().forEach(this::delete);
        });
        if (kind == DatabaseKind.H2) {
            H2File.sync(jdbc);
        }
    }

    void checkTerm(int term) {
        checkTerm(term, "select term from leadership");
    }

    private void checkTerm(int term, String query) {
        int current = requireNonNull(jdbc.queryForObject(query, Integer.class));
        if (current != term) {
            throw new FencedException(
                    "Another coordinator has taken over: term " + term + " gave way to " + current + ".");
        }
    }

    private void writeTasks(List<TaskRow> rows) {
        batch(upsertTask, rows, (statement, row) -> {
            statement.setString(1, row.jobId());
            statement.setInt(2, row.stage());
            statement.setInt(3, row.task());
            statement.setString(4, row.state().name());
            statement.setInt(5, row.version());
            statement.setString(6, Json.MAPPER.writeValueAsString(row));
        });
    }

    private void writeAttempts(List<AttemptStatus> rows) {
        batch(upsertAttempt, rows, (statement, row) -> {
            statement.setString(1, row.id().jobId());
            statement.setInt(2, row.id().stage());
            statement.setInt(3, row.id().task());
            statement.setInt(4, row.id().version());
            statement.setBoolean(5, row.state().live());
            statement.setBoolean(6, row.irregular());
            statement.setBoolean(7, row.log() != null);
            statement.setString(8, Json.MAPPER.writeValueAsString(row));
        });
    }

    private <T> void batch(String sql, List<T> rows, Columns<T> columns) {
        if (!rows.isEmpty()) {
            jdbc.execute(sql, (PreparedStatement statement) -> {
                for (T row : rows) {
                    columns.set(statement, row);
                    statement.addBatch();
                }
                return statement.executeBatch();
            });
        }
    }

    private void markStale(Changes.StaleReport report) {
        attempts.findById(AttemptEntity.Key.of(report.attempt()))
                .map(AttemptEntity::toStatus)
                .filter(attempt -> attempt.state().abandoned())
                .ifPresent(attempt -> writeAttempts(List.of(attempt.withStaleReport(report.at()))));
    }

    private void delete(String jobId) {
        jdbc.update("delete from attempt where job_id = ?", jobId);
        jdbc.update("delete from task where job_id = ?", jobId);
        jdbc.update("delete from job where id = ?", jobId);
    }

    private interface Columns<T> {
        void set(PreparedStatement statement, T row) throws SQLException;
    }
}
