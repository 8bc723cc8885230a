package dev.fanfold.coordinator.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.OptionalInt;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * An advisory lock on a connection of its own. The server frees it at once when the holder dies, and ends the session
 * of a holder that is paused or cut off for longer than the takeover time.
 */
final class PostgresLock implements DatabaseLock {
    /** The table's id is the key, so that clusters in different schemas do not wait for each other. */
    private static final String TRY_LOCK = "select pg_try_advisory_lock('leadership'::regclass::oid::bigint)::int";

    /** A coordinator that was paused in mid-commit still holds the row that a new term has to change. */
    private static final String END_OPEN_COMMITS = """
            select count(pg_terminate_backend(pid)) from pg_locks
            where relation = 'leadership'::regclass and mode = 'RowShareLock' and pid <> pg_backend_pid()
              and database = (select oid from pg_database where datname = current_database())
            """;

    private final DataSource unpooled;
    private final int takeoverMillis;
    private @Nullable Connection session;
    private boolean held;

    PostgresLock(DataSource unpooled, Duration takeoverAfter) {
        this.unpooled = unpooled;
        takeoverMillis = Math.toIntExact(takeoverAfter.toMillis());
    }

    @Override
    public OptionalInt tryAcquire() throws SQLException {
        if (!lock()) {
            return OptionalInt.empty();
        }
        query(END_OPEN_COMMITS);
        return OptionalInt.of(query("update leadership set term = term + 1 returning term"));
    }

    @Override
    public boolean renew(int term) throws SQLException {
        // After a restart of the database the lock is free, and the term goes on if nobody else was quicker.
        return lock() && query("select term from leadership") == term;
    }

    @Override
    public void release() {
        JdbcUtils.closeConnection(session);
        session = null;
        held = false;
    }

    private boolean lock() throws SQLException {
        held = held || query(TRY_LOCK) == 1;
        return held;
    }

    private int query(String sql) throws SQLException {
        try (Statement statement = session().createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getInt(1);
        } catch (SQLException e) {
            release();
            throw e;
        }
    }

    private Connection session() throws SQLException {
        if (session == null) {
            session = unpooled.getConnection();
            session.setNetworkTimeout(Runnable::run, takeoverMillis);
            try (Statement statement = session.createStatement()) {
                statement.execute("set idle_session_timeout = " + takeoverMillis + "; set lock_timeout = '1s'");
            }
        }
        return session;
    }
}
