package dev.fanfold.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A coordinator that cannot start says why in a few lines. */
@ExtendWith(OutputCaptureExtension.class)
class RefusedStartTest {
    @TempDir
    Path directory;

    @Test
    void anH2FileThatAnotherCoordinatorHolds(CapturedOutput output) throws IOException {
        Path file = Files.createDirectories(directory.resolve("db")).resolve("fanfold.mv.db");
        try (FileChannel other = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            other.lock();
            assertRefused(output, "Another coordinator is already running on this H2 database");
        }
    }

    @Test
    void aDatabaseOfAnotherKind(CapturedOutput output) {
        assertRefused(
                output,
                "not the URL of a PostgreSQL or an embedded H2",
                "--spring.datasource.url=jdbc:mysql://127.0.0.1/a?password=hunter2");
    }

    @Test
    void aPostgresUrlWithAMistake(CapturedOutput output) {
        assertRefused(
                output, "spring.datasource.url", "--spring.datasource.url=jdbc:postgresql://a:hunter2@127.0.0.1/a");
        assertRefused(
                output,
                "spring.datasource.url",
                "--spring.datasource.url=jdbc:postgresql://127.0.0.1:0?password=hunter2");
        assertRefused(
                output,
                "spring.datasource.url",
                "--spring.datasource.url=jdbc:postgresql://127.0.0.1:port/a?user=a&password=hunter2");
    }

    @Test
    void aSettingOutOfRange(CapturedOutput output) {
        assertRefused(output, "fanfold.lease", "--fanfold.lease=10ms", "--fanfold.token=hunter2");
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        JsonNode metadata =
                JsonMapper.shared().readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));
        List<String> names = metadata.get("properties").findValuesAsString("name");

        assertThat(names).contains("fanfold.lease");
        assertThat(Files.readString(Path.of("../docs/configuration.md")))
                .contains(names.stream().map(name -> "`" + name + "`").toList());
    }

    private void assertRefused(CapturedOutput output, String message, String... settings) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(CoordinatorApplication.class)
                .properties("spring.rabbitmq.host=127.0.0.1", "spring.rabbitmq.port=0");
        String[] arguments = Stream.concat(
                        Stream.of("--server.port=0", "--fanfold.directory=" + directory), Stream.of(settings))
                .toArray(String[]::new);

        assertThatThrownBy(() -> application.run(arguments).close()).isInstanceOf(RuntimeException.class);
        assertThat(output.getAll())
                .contains("APPLICATION FAILED TO START", message)
                .doesNotContain("hunter2", "\tat ");
    }
}
