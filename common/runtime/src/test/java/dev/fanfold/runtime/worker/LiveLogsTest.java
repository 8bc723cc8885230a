package dev.fanfold.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.TaskMessage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveLogsTest {
    private final List<String> problems = new ArrayList<>();
    private final LiveLogs logs = new LiveLogs(Storages.standard(), new WorkerListener() {
        @Override
        public void problem(String doing, Throwable cause) {
            problems.add(doing);
        }
    });
    private final Execution execution = new Execution(
            new TaskMessage(new AttemptId("a", 1, 0, 1), URI.create("file:///manifest"), 1, false, null, null),
            new TaskControl());

    @TempDir
    Path directory;

    @BeforeEach
    void placeTheLog() {
        execution.log = directory.resolve("1-0-1.log").toUri();
    }

    @Test
    void storesOnlyWhatIsNewAndKeepsTwoBoundedCopies() throws IOException {
        logs.refresh(List.of(execution));
        assertThat(directory).isEmptyDirectory();

        execution.control.reportInputs(List.of("a.txt", "b.txt"));
        for (int round = 0; round < 5; round++) {
            logAndRefresh("x".repeat(100_000) + round);
        }
        URI latest = execution.storedLog;
        logs.refresh(List.of(execution));

        assertThat(execution.storedLog).isEqualTo(latest);
        assertThat(Files.readString(Path.of(latest)))
                .startsWith("[434474 earlier characters")
                .endsWith("x4\n")
                .hasSizeLessThan(66_000);
        assertThat(Path.of(execution.storedInputs)).hasContent("a.txt\nb.txt");
        assertThat(directory.toFile().list()).hasSize(3);

        logs.refresh(List.of());
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aStoppedAttemptLeavesItsLog() {
        logAndRefresh("last words");
        execution.stop();
        logs.refresh(List.of());

        assertThat(Path.of(execution.storedLog)).hasContent("last words");
    }

    @Test
    void aCopyThatFailedIsMadeInTheNextRound() throws IOException {
        Path obstacle = Files.createFile(directory.resolve("logs"));
        execution.log = obstacle.resolve("1-0-1.log").toUri();
        logAndRefresh("one");
        assertThat(problems).hasSize(1);
        assertThat(execution.storedLog).isNull();

        Files.delete(obstacle);
        logs.refresh(List.of(execution));
        assertThat(Path.of(execution.storedLog)).hasContent("one");
    }

    private void logAndRefresh(String line) {
        execution.control.log().append(line);
        logs.refresh(List.of(execution));
    }
}
