package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.startup.StartupRefusedException;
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
        if (jdbcUrl.startsWith("jdbc:postgresql:")) {
            return POSTGRESQL;
        }
        // Only a database inside this process keeps a second coordinator out.
        if (jdbcUrl.startsWith("jdbc:h2:") && !jdbcUrl.matches("(?i)jdbc:h2:(tcp|ssl):.*|.*;AUTO_SERVER=.*")) {
            return H2;
        }
        throw new StartupRefusedException(
                "spring.datasource.url names neither PostgreSQL nor an embedded H2 database.",
                "Give jdbc:postgresql://HOST:PORT/DATABASE, or leave it unset for an H2 file in fanfold.directory.");
    }
}
