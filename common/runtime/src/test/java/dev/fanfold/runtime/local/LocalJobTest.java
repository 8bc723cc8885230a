package dev.fanfold.runtime.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Text;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.StageStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LocalJobTest {
    static final Job COUNT = plan -> plan.text()
            .mapToLong(Codec.TEXT, (line, out) -> {
                for (Text word : line.words()) {
                    out.emit(word, 1);
                }
            })
            .combine(Long::sum)
            .write();

    @TempDir
    Path scratch;

    @TempDir
    Path data;

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(scratch).isEmptyDirectory();
        assertThat(data).isDirectoryNotContaining("glob:**/.fanfold*");
    }

    @Test
    void aJobWithoutAnOutputGivesOneOrderedStream() {
        LocalJob.Result result = job(COUNT)
                .text("to be or\nnot to be\n")
                .splitSize(4)
                .reducers(3)
                .run();

        assertThat(result.lines()).containsExactly("be 2", "not 1", "or 1", "to 2");
        assertThat(result.counter(Counters.OUTPUT_RECORDS)).isEqualTo(4);
        assertThat(result.status().progress()).isEqualTo(1);
        assertThat(result.status().attempts().dispatched())
                .isEqualTo(result.status().stages().stream()
                        .mapToInt(StageStatus::tasks)
                        .sum());
    }

    @Test
    void aJobWithAnOutputCommitsItsParts() {
        Path out = data.resolve("out");

        LocalJob.Result result =
                job(COUNT).text("b a b\n").reducers(1).output(out).run();

        assertThat(result.text()).isEmpty();
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("mr-out-0", "_SUCCESS");
        assertThat(out.resolve("mr-out-0")).hasContent("a 1\nb 2\n");
    }

    @Test
    void anOutputThatIsNotEmptyIsRefused() throws IOException {
        Files.writeString(data.resolve("mine"), "keep");

        Failure failure = job(COUNT).text("a\n").output(data).run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        assertThat(failure.message()).contains(data.toString(), "--overwrite");
    }

    @Test
    void aMissingInputIsNamed() {
        Failure failure = job(COUNT)
                .input(data.resolve("absent"))
                .output(data.resolve("out"))
                .run()
                .failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        assertThat(failure.message()).contains("absent");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aJobThatThrowsFailsWithItsCauseAndLeavesNoOutput() {
        Job throwing = plan -> plan.lines()
                .mapToLong(Codec.STRING, (line, out) -> out.emit(line, Long.parseLong(line)))
                .combine(Long::sum)
                .write();

        LocalJob.Result result = job(throwing)
                .file("numbers.txt", "1\ntwo\n")
                .output(data.resolve("out"))
                .run();

        assertThat(result.failure().kind()).isEqualTo(FailureKind.USER_CODE);
        assertThat(result.failure().message()).contains("numbers.txt", "two", "4 attempts");
        assertThatThrownBy(result::lines).hasMessageContaining("NumberFormatException");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aTaskThatHangsTimesOutAndShowsWhere() {
        Job hanging = plan -> plan.lines()
                .mapToLong(Codec.STRING, (line, out) -> new CountDownLatch(1).await())
                .combine(Long::sum)
                .write();

        Failure failure = job(hanging)
                .file("a.txt", "a\n")
                .reducers(1)
                .taskTimeout(Duration.ofSeconds(2))
                .attempts(1)
                .run()
                .failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.TIMEOUT);
        assertThat(failure.message()).contains("2 s", "--task-timeout");
        assertThat(failure.trace()).contains("\tat ");
    }

    private LocalJob job(Job job) {
        return LocalJob.of(job).scratch(scratch);
    }
}
