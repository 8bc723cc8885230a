package dev.fanfold.coordinator.store;

import static java.util.Objects.requireNonNull;

import dev.fanfold.runtime.store.FencedException;
import dev.fanfold.scheduler.row.Changes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes a batch of changes as one fenced, durable transaction. */
final class RowWriter {
    private final SessionFactory sessions;
    private final JdbcTemplate jdbc;
    private final DatabaseKind kind;

    RowWriter(SessionFactory sessions, JdbcTemplate jdbc, DatabaseKind kind) {
        this.sessions = sessions;
        this.jdbc = jdbc;
        this.kind = kind;
    }

    void commit(int term, Changes changes) {
        // A stateless session upserts in JDBC batches, where save() would select each row first.
        sessions.inStatelessTransaction(session -> {
            session.doWork(connection -> holdTerm(connection, term));
            session.upsertMultiple(changes.jobs().stream().map(JobEntity::new).toList());
            session.upsertMultiple(changes.tasks().stream().map(TaskEntity::new).toList());
            session.upsertMultiple(
                    changes.attempts().stream().map(AttemptEntity::new).toList());
            changes.staleReports().forEach(report -> markStale(session, report));
            changes.deletedJobs().forEach(jobId -> delete(session, jobId));
        });
        if (kind == DatabaseKind.H2) {
            // H2 would write the commit up to half a second later, and never sync it.
            jdbc.execute("checkpoint sync");
        }
    }

    void checkTerm(int term) {
        refuseUnless(term, requireNonNull(jdbc.queryForObject("select term from leadership", Integer.class)));
    }

    /** Locks the row, so that no new term can begin between this check and the commit. */
    private static void holdTerm(Connection connection, int term) throws SQLException {
        try (PreparedStatement select = connection.prepareStatement("select term from leadership for update");
                ResultSet row = select.executeQuery()) {
            row.next();
            refuseUnless(term, row.getInt(1));
        }
    }

    private static void refuseUnless(int term, int current) {
        if (current != term) {
            throw new FencedException(
                    "Another coordinator has taken over: term " + term + " gave way to " + current + ".");
        }
    }

    private static void markStale(StatelessSession session, Changes.StaleReport report) {
        AttemptEntity stored = session.get(AttemptEntity.class, AttemptEntity.Key.of(report.attempt()));
        if (stored != null && stored.toStatus().state().abandoned()) {
            session.upsertMultiple(List.of(new AttemptEntity(stored.toStatus().withStaleReport(report.at()))));
        }
    }

    private static void delete(StatelessSession session, String jobId) {
        for (String sql : List.of(
                "delete from attempt where job_id = ?1",
                "delete from task where job_id = ?1",
                "delete from job where id = ?1")) {
            session.createNativeMutationQuery(sql).setParameter(1, jobId).executeUpdate();
        }
    }
}
