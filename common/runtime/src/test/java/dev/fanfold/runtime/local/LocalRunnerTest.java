package dev.fanfold.runtime.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.engine.Engine;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class LocalRunnerTest {
    private final CountDownLatch reducing = new CountDownLatch(1);

    @TempDir
    Path scratch;

    @TempDir
    Path data;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelOrAnInterruptStopsTheTasksAndLeavesNothing(boolean interrupt) throws Exception {
        LocalRunner runner = runner(scratch, hanging(reducing::countDown));
        JobSpec spec = spec(input(), data.resolve("out"));
        FutureTask<JobStatus> run =
                new FutureTask<>(() -> runner.run(spec, OutputStream.nullOutputStream(), status -> {}));
        Thread thread = new Thread(run);
        thread.start();
        reducing.await();

        if (interrupt) {
            thread.interrupt();
            thread.join();
        } else {
            runner.cancel();
        }

        assertThat(scratch).isEmptyDirectory();
        assertThat(data.toFile().list()).containsExactly("in");
        assertThat(run.get().state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void aCancelBeforeTheRunRemovesTheDirectory() throws IOException {
        LocalRunner runner = runner(scratch, LocalJobTest.COUNT);
        Files.writeString(runner.directory().resolve("stdin"), "half of it");

        runner.cancel();

        assertThat(scratch).isEmptyDirectory();
        assertThat(runner.run(spec(input(), data.resolve("out")), OutputStream.nullOutputStream(), status -> {})
                        .state())
                .isEqualTo(JobState.CANCELLED);
    }

    @Test
    void aLaterRunClearsWhatAKilledOneLeftButNothingOfALiveOne() throws Exception {
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Hanging.class.getName(),
                        scratch.toString(),
                        input().toString(),
                        data.resolve("out").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(other.inputReader().readLine()).isEqualTo("reducing");
            assertThat(LocalJob.of(LocalJobTest.COUNT)
                            .scratch(scratch)
                            .text("a")
                            .run()
                            .lines())
                    .containsExactly("a 1");
            assertThat(scratch.toFile().list()).hasSize(1);
            assertThat(data.toFile().list()).hasSize(2);
        } finally {
            other.destroyForcibly().waitFor();
        }

        assertThat(LocalJob.of(LocalJobTest.COUNT)
                        .scratch(scratch)
                        .text("a")
                        .run()
                        .lines())
                .containsExactly("a 1");

        assertThat(scratch).isEmptyDirectory();
        assertThat(data.toFile().list()).containsExactly("in");
    }

    @Test
    void anUnusableScratchDirectoryIsNamed() throws IOException {
        Path file = input();

        JobStatus job = runner(file, LocalJobTest.COUNT)
                .run(spec(file, data.resolve("out")), OutputStream.nullOutputStream(), status -> {});

        assertThat(job.failure().kind()).isEqualTo(FailureKind.USAGE);
        assertThat(job.failure().message()).contains(file.toString(), "--scratch");
    }

    @Test
    void aShuffleFileThatVanishesAfterSomeReducersFinishedLosesNoRecordOfARandomMapper() {
        AtomicInteger reduceCalls = new AtomicInteger();
        Job job = plan -> plan.lines()
                .map(
                        Codec.LONG,
                        Codec.STRING,
                        (line, out) -> out.emit(ThreadLocalRandom.current().nextLong(1000), line))
                .reduce(Codec.STRING, (key, lines) -> {
                    if (reduceCalls.incrementAndGet() == 150) {
                        deleteFirstShuffleFile();
                    }
                    return String.join(",", lines);
                })
                .write();
        List<String> records =
                IntStream.range(0, 500).mapToObj(index -> "record " + index).toList();

        LocalJob.Result result = LocalJob.of(job)
                .scratch(scratch)
                .text(String.join("\n", records))
                .splitSize(2000)
                .reducers(4)
                .threads(1)
                .output(data.resolve("out"))
                .run();

        assertThat(result.status().attempts().recomputed()).isEqualTo(1);
        assertThat(reduceCalls).as("the finished reducers ran again").hasValueGreaterThan((int)
                result.counter(Counters.OUTPUT_RECORDS));
        assertThat(IntStream.range(0, 4)
                        .mapToObj(part -> linesOf(data.resolve("out/mr-out-" + part)))
                        .flatMap(List::stream)
                        .flatMap(line ->
                                Stream.of(line.substring(line.indexOf("record")).split(",", -1))))
                .containsExactlyInAnyOrderElementsOf(records);
    }

    private void deleteFirstShuffleFile() throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            Files.delete(files.filter(file -> file.getFileName().toString().startsWith("1-0-1-"))
                    .findAny()
                    .orElseThrow());
        }
    }

    private Path input() throws IOException {
        return Files.writeString(data.resolve("in"), "a\n");
    }

    private static Job hanging(Runnable onReduce) {
        return plan -> plan.lines()
                .map(Codec.STRING, Codec.STRING, (line, out) -> out.emit(line, line))
                .reduce(Codec.STRING, (key, values) -> {
                    onReduce.run();
                    new CountDownLatch(1).await();
                    return key;
                })
                .write();
    }

    private static LocalRunner runner(Path scratch, Job job) {
        return new LocalRunner(
                new LocalSettings(1, 16 << 20, scratch),
                (storage, settings) -> new Engine(storage, settings, () -> job));
    }

    private static JobSpec spec(Path input, Path output) {
        return new JobSpec(
                "job",
                null,
                Map.of(),
                input.getParent().toUri(),
                List.of(InputSpec.of(input.toString())),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                new OutputSpec(Locations.asDirectory(output.toUri()), false, false, OutputSpec.Compression.NONE),
                new Parallelism(1, null, false),
                Policy.DEFAULT);
    }

    /** A process that stays in its reducer until it is killed. */
    static final class Hanging {
        public static void main(String[] arguments) throws IOException {
            runner(Path.of(arguments[0]), hanging(() -> System.out.println("reducing")))
                    .run(
                            spec(Path.of(arguments[1]), Path.of(arguments[2])),
                            OutputStream.nullOutputStream(),
                            status -> {});
        }
    }
}
