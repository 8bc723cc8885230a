package dev.fanfold.coordinator.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.h2.mvstore.MVStore;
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
        settings.add("fanfold.directory", () -> directory.toString());
    }

    @Test
    void whatAKillLeavesHasEveryCommitEvenOnceSpaceIsReused(@TempDir Path afterKill) throws IOException {
        H2File.storeOf(jdbc).setRetentionTime(0);
        JdbcTemplate reopened = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:" + afterKill.resolve("copy")));

        for (int commits = 1; commits <= 25; commits++) {
            store().commit(adding("j" + commits));
            Files.write(afterKill.resolve("copy.mv.db"), fileBetweenWrites());

            assertThat(reopened.queryForObject("select count(*) from job", Integer.class))
                    .isEqualTo(commits);
        }
    }

    @Test
    void aSyncWaitsForAWriteThatH2HasBegunInTheBackground() {
        MVStore file = H2File.storeOf(jdbc);
        file.<String, String>openMap("ballast").put("key", "x".repeat(1 << 20));
        file.tryCommit();
        long begun = file.getCurrentVersion();

        H2File.sync(jdbc);

        assertThat(file.getFileStore().lastChunkVersion()).isGreaterThanOrEqualTo(begun);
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

    private static byte[] fileBetweenWrites() throws IOException {
        Path file = directory.resolve("db/fanfold.mv.db");
        byte[] bytes;
        do {
            bytes = Files.readAllBytes(file);
        } while (!Arrays.equals(bytes, Files.readAllBytes(file)));
        return bytes;
    }
}
