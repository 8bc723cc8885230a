package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.startup.StartupRefusedException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** The databases that there are migrations and a lock for. */
enum DatabaseKind {
    H2,
    POSTGRESQL;

    /** Returns a statement that inserts or replaces a row, with a parameter for each key and then each value. */
    String upsert(String table, List<String> keys, List<String> values) {
        String key = String.join(", ", keys);
        String target = table + " (" + key + ", " + String.join(", ", values) + ")";
        String row = " values (?" + ", ?".repeat(keys.size() + values.size() - 1) + ")";
        return switch (this) {
            case H2 -> "merge into " + target + " key (" + key + ")" + row;
            case POSTGRESQL ->
                "insert into " + target + row + " on conflict (" + key + ") do update set "
                        + values.stream()
                                .map(column -> column + " = excluded." + column)
                                .collect(Collectors.joining(", "));
        };
    }

    static DatabaseKind of(String jdbcUrl) {
        // The errors of the driver and the pool would repeat a faulty URL, with any password in it.
        if (jdbcUrl.matches("jdbc:postgresql:[^@?]*(\\?.*)?") && hasDriver(jdbcUrl)) {
            return POSTGRESQL;
        }
        // Only a database inside this process keeps a second coordinator out.
        if (jdbcUrl.startsWith("jdbc:h2:") && !jdbcUrl.matches("(?i)jdbc:h2:(tcp|ssl):.*|.*;AUTO_SERVER=.*")) {
            return H2;
        }
        throw new StartupRefusedException(
                "spring.datasource.url is not the URL of a PostgreSQL or an embedded H2 database.",
                "Give jdbc:postgresql://HOST:PORT/DATABASE, with the account in spring.datasource.username and .password,"
                        + " or leave it unset for an H2 file in fanfold.directory.");
    }

    private static boolean hasDriver(String jdbcUrl) {
        try {
            return DriverManager.getDriver(jdbcUrl).acceptsURL(jdbcUrl);
        } catch (SQLException e) {
            return false;
        }
    }
}
