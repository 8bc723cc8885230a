package dev.fanfold.coordinator.store;

import java.sql.SQLException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains a database that cannot be opened. It never repeats the URL, which may hold a password. */
final class DatabaseAnalyzer extends AbstractFailureAnalyzer<SQLException> {
    private static final String H2_FILE_IN_USE = "90020";

    @Override
    protected FailureAnalysis analyze(Throwable failure, SQLException cause) {
        if (H2_FILE_IN_USE.equals(cause.getSQLState())) {
            return new FailureAnalysis(
                    "Another coordinator is already running on this H2 database. An H2 database serves only one.",
                    "Stop the other one, or set fanfold.directory to another directory. For a standby, put both on"
                            + " PostgreSQL with spring.datasource.url.",
                    cause);
        }
        return new FailureAnalysis(
                "The database cannot be used: " + cause.getMessage(),
                "Check that it is running, and check spring.datasource.url, .username and .password.",
                cause);
    }
}
