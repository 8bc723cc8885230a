package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.startup.StartupRefusedException;

/** The databases that there are migrations and a lock for. */
enum DatabaseKind {
    H2,
    POSTGRESQL;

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
