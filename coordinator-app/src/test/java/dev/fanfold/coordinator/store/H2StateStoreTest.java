package dev.fanfold.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

class H2StateStoreTest extends JpaStoreContract {
    @TempDir
    static Path directory;

    @DynamicPropertySource
    static void useTheDefaultDatabase(DynamicPropertyRegistry settings) {
        settings.add("fanfold.directory", () -> directory);
    }

    @Test
    void aCommitIsInTheFileWhenItReturns(@TempDir Path afterKill) throws Exception {
        store().commit(adding("a"));
        Files.copy(directory.resolve("db/fanfold.mv.db"), afterKill.resolve("copy.mv.db"));

        JdbcTemplate copy = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:" + afterKill.resolve("copy")));

        assertThat(copy.queryForList("select id from job", String.class)).containsExactly("a");
    }

    @Test
    void anInterruptDoesNotCloseTheFile() throws SQLException {
        try (Connection connection = jdbc.getDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            Thread.currentThread().interrupt();
            statement.execute("checkpoint sync");
        } finally {
            Thread.interrupted();
        }

        store().commit(adding("a"));
        assertThat(store().job("a")).isPresent();
    }
}
