package dev.fanfold.coordinator.store;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;
import org.springframework.jdbc.core.JdbcTemplate;

/** H2 locks its file, so the process that opened the database is the only coordinator. */
final class EmbeddedLock implements DatabaseLock {
    private final JdbcTemplate jdbc;

    EmbeddedLock(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public OptionalInt tryAcquire() {
        return OptionalInt.of(requireNonNull(jdbc.queryForObject(
                "select term from final table (update leadership set term = term + 1)", Integer.class)));
    }

    @Override
    public boolean renew(int term) {
        return true;
    }

    @Override
    public void release() {}
}
