package dev.fanfold.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.protocol.Counters;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Interrupts jobs, edits their input, damages what they keep, and resumes them. */
class ResumeTest {
    private static final List<String> JOBS = List.of(
            "wordcount",
            "index",
            "sort",
            "sort by=v",
            "grep regexp=w1",
            "checksum",
            "groupby by=k sum=v count=true",
            "convert output-format=jsonl",
            "join on=k kind=left",
            "dedupe by=k secret=1,2",
            "dedupe by=k near=0.8 ngram=1 list=true secret=1,2",
            "shuffle seed=1",
            "stream mapper=cat reducer=uniq",
            "each command=cat;echo${IFS}{#}{rel}");

    @TempDir
    Path directory;

    private final AtomicInteger tasksRun = new AtomicInteger();
    private volatile int failAt = Integer.MAX_VALUE;

    private LocalJob job(String line) throws IOException {
        String[] words = line.split(" ", -1);
        LocalJob job = LocalJob.of(plan -> {
            InstalledJobs.find(words[0]).newJob().define(plan);
            plan.onSetUp(() -> {
                if (plan.task().stage() > 0 && tasksRun.getAndIncrement() >= failAt) {
                    throw new IllegalStateException("interrupted");
                }
            });
        });
        Arrays.stream(words).skip(1).forEach(word -> job.param(word.split("=", 2)[0], word.split("=", 2)[1]));
        if (words[0].equals("join")) {
            job.input("with", directory.resolve("right.csv"));
        }
        return job.input(Files.createDirectories(directory.resolve("in")))
                .attempts(1)
                .splitSize(words[0].equals("stream") ? 3 << 20 : 20_000)
                .reducers(2);
    }

    private LocalJob kept(String line) throws IOException {
        tasksRun.set(0);
        return job(line).keepIn(directory.resolve("kept")).scratch(directory.resolve("scratch"));
    }

    private void write(String name, int rows, Random random) throws IOException {
        StringBuilder text = new StringBuilder("k,v\n");
        for (int row = 0; row < rows; row++) {
            text.append('w')
                    .append(random.nextInt(300))
                    .append(',')
                    .append(random.nextInt(1000))
                    .append('\n');
        }
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private List<Path> filesIn(String folder) throws IOException {
        if (!Files.exists(directory.resolve(folder))) {
            return List.of();
        }
        try (Stream<Path> tree = Files.walk(directory.resolve(folder))) {
            return tree.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private void edit(Random random) throws IOException {
        List<Path> inputs = filesIn("in");
        Path some = inputs.get(random.nextInt(inputs.size()));
        switch (random.nextInt(5)) {
            case 0 -> write("in/" + random.nextInt(100) + ".csv", random.nextInt(4000), random);
            case 1 -> write("in/" + some.getFileName(), random.nextInt(300), random);
            case 2 -> write("right.csv", 20 + random.nextInt(20), random);
            case 3 -> Files.deleteIfExists(inputs.size() > 1 ? some : directory.resolve("nothing"));
            default -> {}
        }
    }

    /** What a power cut leaves of a file that was not synced, and what a bad disk does. */
    private enum Damage {
        MISSING,
        EMPTY,
        TRUNCATED,
        ZEROS,
        ZEROS_AT_THE_END,
        FLIPPED_BIT;

        /** Replaces the file, since it may be a link to one in the output. */
        void strike(Path file, Random random) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            int at = random.nextInt(Math.max(1, bytes.length));
            Files.delete(file);
            if (this == FLIPPED_BIT && bytes.length > 0) {
                bytes[at] ^= 1;
            }
            switch (this) {
                case MISSING -> {}
                case EMPTY -> Files.createFile(file);
                case TRUNCATED -> Files.write(file, Arrays.copyOf(bytes, at));
                case ZEROS -> Files.write(file, new byte[bytes.length]);
                case ZEROS_AT_THE_END -> Files.write(file, Arrays.copyOf(Arrays.copyOf(bytes, at), bytes.length));
                case FLIPPED_BIT -> Files.write(file, bytes);
            }
        }
    }

    /** Spares what says whose the output is, since that is synced. */
    private void damage(Random random) throws IOException {
        int oneIn = random.nextBoolean() ? 3 : 8;
        for (Path file : filesIn("kept")) {
            boolean synced = (file.endsWith("done") || file.endsWith("about"))
                    && Files.exists(file.resolveSibling("done"))
                    && Files.exists(directory.resolve("out"));
            if (!synced && random.nextInt(oneIn) == 0) {
                Damage.values()[random.nextInt(Damage.values().length)].strike(file, random);
            }
        }
    }

    /** Parts may be cut elsewhere, and each has the header. */
    private static List<String> rows(LocalJob.Result result, boolean inParts) {
        List<String> lines = result.lines();
        String first = lines.isEmpty() ? "" : lines.get(0);
        return inParts && first.startsWith("k,")
                ? lines.stream().filter(line -> !line.equals(first)).toList()
                : lines;
    }

    static IntStream seeds() {
        return IntStream.range(0, 2 * JOBS.size());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aResumedJobGivesTheResultOfAFreshOne(int seed) throws IOException {
        Random random = new Random(seed);
        String line = JOBS.get(seed / 2);
        boolean inParts = seed % 2 == 0;
        write("right.csv", 30, random);
        for (int file = 0; file < 5; file++) {
            write("in/" + random.nextInt(100) + ".csv", random.nextInt(file == 0 ? 8000 : 600), random);
        }
        long reused = 0;
        for (int round = 0; round < 6; round++) {
            boolean interrupted = round < 4 && random.nextBoolean();
            failAt = interrupted ? random.nextInt(6) : Integer.MAX_VALUE;
            LocalJob job = round == 0 ? kept(line) : kept(line).resume();
            LocalJob.Result resumed = (inParts ? job.output(directory.resolve("out")) : job).run();
            failAt = Integer.MAX_VALUE;

            if (!interrupted || resumed.failure() == null) {
                LocalJob fresh = inParts ? job(line).output(directory.resolve("fresh" + round)) : job(line);
                assertThat(rows(resumed, inParts))
                        .as("%s, round %d", line, round)
                        .isEqualTo(rows(fresh.run(), inParts));
                reused += resumed.counter(Counters.REUSED_TASKS) + resumed.counter(Counters.REUSED_UNITS);
            }
            if (round < 4) {
                edit(random);
                damage(random);
            }
        }
        assertThat(reused).as(line).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void eachKindOfKeptFileIsCheckedBeforeItIsUsed(Damage damage) throws IOException {
        Random random = new Random(1);
        write("in/a", 4000, random);
        List<String> expected = job("wordcount").run().lines();
        for (String shelf : List.of("about", "plan", "tasks", "maps", "held")) {
            kept("wordcount").resume().run().lines();
            // Without the parts, the reducers need the maps' files.
            for (Path file : filesIn("kept")) {
                if (file.endsWith(shelf) || file.getParent().endsWith(shelf)) {
                    damage.strike(file, random);
                } else if (file.getParent().endsWith("held")) {
                    Files.delete(file);
                }
            }

            assertThat(kept("wordcount").resume().run().lines()).as(shelf).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wordcount", "sort", "grep regexp=w", "grep regexp=absent", "groupby by=k count=true"})
    void withNothingChangedNoTaskRuns(String line) throws IOException {
        write("in/a.csv", 9000, new Random(1));
        byte[] first = kept(line).output(directory.resolve("out")).run().bytes();

        byte[] again =
                kept(line).output(directory.resolve("out")).resume().run().bytes();

        assertThat(tasksRun).hasValue(0);
        assertThat(again).isEqualTo(first);
    }

    @ParameterizedTest
    @CsvSource({"wordcount, 3", "grep regexp=w, 1"})
    void anAddedFileShiftsNoOtherTask(String line, int tasks) throws IOException {
        Random random = new Random(1);
        for (String name : List.of("b", "c", "d")) {
            write("in/" + name, 5000, random);
        }
        kept(line).output(directory.resolve("out")).resume().run().bytes();
        write("in/a", 10, random);

        kept(line).output(directory.resolve("out")).resume().run().bytes();

        assertThat(tasksRun).hasValue(tasks);
        write("in/bb", 10, random);
        kept(line).output(directory.resolve("out")).resume().run().bytes();
        kept(line).output(directory.resolve("out")).resume().run().bytes();
        assertThat(tasksRun).hasValue(0);
    }

    @Test
    void aRunWithoutResumeReusesNothingAndKeepsNoShuffle() throws IOException {
        write("in/a", 5000, new Random(1));
        kept("wordcount").resume().run().bytes();
        assertThat(filesIn("kept")).anyMatch(file -> file.getParent().endsWith("maps"));

        assertThat(kept("wordcount").run().counter(Counters.REUSED_TASKS)).isZero();

        assertThat(filesIn("kept"))
                .extracting(file -> file.getFileName().toString())
                .containsExactly("swept");
        assertThat(Files.getPosixFilePermissions(directory.resolve("kept/fanfold-kept")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void anEditedPartIsMadeAgain() throws IOException {
        write("in/a", 5000, new Random(1));
        byte[] first = kept("sort").output(directory.resolve("out")).run().bytes();
        Path part = directory.resolve("out/mr-out-1");
        Files.writeString(part, Files.readString(part).replace('w', 'x'));

        assertThat(kept("sort").output(directory.resolve("out")).resume().run().bytes())
                .isEqualTo(first);
    }

    @Test
    void twoRunsAtOnceDoNotHarmEachOther() throws Exception {
        write("in/a", 9000, new Random(1));
        List<String> expected = job("wordcount").run().lines();

        for (int round = 0; round < 3; round++) {
            LocalJob other = kept("wordcount").resume();
            CompletableFuture<List<String>> beside =
                    CompletableFuture.supplyAsync(() -> other.run().lines());
            assertThat(kept("wordcount").resume().run().lines())
                    .isEqualTo(expected)
                    .isEqualTo(beside.get());
        }
    }
}
