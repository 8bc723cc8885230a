package dev.fanfold.jobs.each;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalRunner;
import dev.fanfold.runtime.local.LocalSettings;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A map-only job prints while it runs. Its second command waits for a file, which only printing can make. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EarlyResultTest {
    @TempDir
    Path directory;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private JobStatus run(String second, IORunnable onPrint) throws IOException {
        return run("stream", Map.of("mapper", List.of(command(second))), 100, 1, onPrint);
    }

    /** Runs all three commands in one task, which has two attempts. */
    private JobStatus runEach(String second, IORunnable onPrint) throws IOException {
        JobStatus job = run("each", Map.of("command", List.of(command(second))), 1 << 30, 2, onPrint);
        assertThat(job.stages().get(1).tasks()).isEqualTo(1);
        return job;
    }

    private String command(String second) {
        return "read x; if [ $x = b ]; then until [ -e " + directory.resolve("go") + " ]; do sleep 0.02; done; "
                + second + "; fi; echo $x";
    }

    private JobStatus run(
            String job, Map<String, List<String>> params, long splitBytes, int attempts, IORunnable onPrint)
            throws IOException {
        Files.createDirectories(directory.resolve("in"));
        for (String name : List.of("a", "b", "c")) {
            Files.writeString(directory.resolve("in/" + name), name + "\n");
        }
        JobSpec spec = new JobSpec(
                job,
                null,
                params,
                directory.toUri(),
                List.of(InputSpec.of("in")),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                new Parallelism(null, splitBytes, false),
                new Policy(attempts, null, null, 0));
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                printed.write(value);
                if (printed.size() == 2) {
                    onPrint.run();
                    Files.writeString(directory.resolve("go"), "");
                }
            }
        };
        return new LocalRunner(new LocalSettings(1, 16 << 20, directory.resolve("scratch"))).run(spec, out, now -> {});
    }

    /** A plan has checksums of only so many files, and a change to any other makes a new plan. */
    private void useUpChecksums() throws IOException {
        Files.createDirectory(directory.resolve("in"));
        for (int file = 0; file < 256; file++) {
            Files.writeString(directory.resolve("in/" + file), "");
        }
    }

    @Test
    void theRestFollowsInOrder() throws IOException {
        assertThat(run("true", () -> {}).failure()).isNull();
        assertThat(printed.toString(UTF_8)).isEqualTo("a\nb\nc\n");
    }

    @Test
    void aFailureLeavesAPrefix() throws IOException {
        assertThat(run("exit 3", () -> {}).failure().message()).contains("status 3");
        assertThat(printed.toString(UTF_8)).isEqualTo("a\n");
    }

    @Test
    void aReaderThatLeavesStopsTheJob() {
        assertThatThrownBy(() -> run("true", () -> {
                    throw new IOException("Broken pipe");
                }))
                .hasMessage("Broken pipe");
    }

    @Test
    void aNewPlanGoesOnIfWhatWasPrintedStands() throws IOException {
        useUpChecksums();
        JobStatus job = run("true", () -> Files.writeString(directory.resolve("in/c"), "changed\n"));

        assertThat(job.notes()).anyMatch(note -> note.contains("new plan"));
        assertThat(printed.toString(UTF_8)).isEqualTo("a\nb\nchanged\n");
    }

    @Test
    void aNewPlanFailsIfWhatWasPrintedIsWrong() throws IOException {
        useUpChecksums();
        assertThatThrownBy(() -> run("true", () -> {
                    Files.writeString(directory.resolve("in/a"), "x\n");
                    Files.writeString(directory.resolve("in/c"), "changed\n");
                }))
                .hasMessageContaining("The input changed after the start of the result was printed");
        assertThat(printed.toString(UTF_8)).isIn("a\n", "a\nb\n");
    }

    @Test
    void eachPrintsAfterEveryCommand() throws IOException {
        assertThat(runEach("true", () -> {}).failure()).isNull();
        assertThat(printed.toString(UTF_8)).isEqualTo("a\nb\nc\n");
    }

    @Test
    void aTaskThatRunsAgainPrintsNothingTwice() throws IOException {
        JobStatus job = runEach("if mkdir " + directory.resolve("tried") + "; then echo half; exit 3; fi", () -> {});

        assertThat(job.attempts().failed()).isEqualTo(1);
        assertThat(printed.toString(UTF_8)).isEqualTo("a\nb\nc\n");
    }

    @Test
    void aCommandThatFailsLeavesThoseBeforeIt() throws IOException {
        assertThat(runEach("echo half; exit 3", () -> {}).failure().message()).contains("status 3");
        assertThat(printed.toString(UTF_8)).isEqualTo("a\n");
    }
}
