package dev.fanfold.runtime.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.None;
import dev.fanfold.api.Text;
import dev.fanfold.engine.Engine;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.shuffle.RemoteRun;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.s3.FakeS3;
import dev.fanfold.storage.s3.Request;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What jobs ask of a store that holds their input, plan and shuffle. */
class RemoteStorageTest {
    private static final int REDUCERS = 8;
    private static final int MAPS = 4;
    private static final Job SORT = plan -> plan.lines()
            .<Text, None>map(Codec.TEXT, Codec.NONE, (line, out) -> out.emit(Text.of(line), None.NONE))
            .sorted()
            .write();

    @AutoClose
    private final FakeS3 store = new FakeS3();

    private final Storage bucket = store.storage("user");

    @TempDir
    Path directory;

    private int runs;

    RemoteStorageTest() throws IOException {}

    private static String lines(int bytes, int seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder();
        while (text.length() < bytes) {
            text.append(random.nextInt(1_000_000)).append(" is the number of this line\n");
        }
        return text.toString();
    }

    private void addInput(String name, String text) throws IOException {
        Path file = Files.createDirectories(directory.resolve("in")).resolve(name);
        Files.writeString(file, text);
        store.put("bucket/in/" + name, text);
    }

    private Storage remote(Predicate<URI> which) {
        return new PartlyRemoteStorage(Storages.standard(), bucket, which);
    }

    /** Returns the parts of a job whose input, plan and shuffle lie in the store, or on the disk. */
    private List<String> run(Job job, boolean inStore, Long splitBytes) throws IOException {
        Path output = directory.resolve("out-" + runs++);
        Path scratch = Files.createDirectories(directory.resolve("scratch"));
        Storage storage = remote(location -> inStore
                && location.getPath().startsWith(scratch.toString())
                && location.getPath().endsWith(".data"));
        LocalRunner runner = new LocalRunner(
                new LocalSettings(2, 256 << 20, scratch, null, 0),
                (files, settings) -> new Engine(storage, settings, () -> job));
        JobSpec spec = new JobSpec(
                "job",
                null,
                Map.of(),
                directory.toUri(),
                List.of(InputSpec.of(inStore ? "s3://bucket/in" : "in")),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                new OutputSpec(Locations.asDirectory(output.toUri()), false, false, OutputSpec.Compression.NONE),
                new Parallelism(REDUCERS, splitBytes, false),
                Policy.DEFAULT);
        assertThat(runner.run(spec, OutputStream.nullOutputStream(), status -> {})
                        .failure())
                .isNull();
        List<String> parts = new ArrayList<>();
        try (Stream<Path> files = Files.list(output)) {
            for (Path part :
                    files.filter(file -> !file.endsWith("_SUCCESS")).sorted().toList()) {
                parts.add(Files.readString(part));
            }
        }
        return parts;
    }

    @Test
    void sortingOneObjectTakesFewRequests() throws IOException {
        addInput("lines", lines(508 << 10, 0));

        assertThat(run(SORT, true, null)).hasSize(REDUCERS).isEqualTo(run(SORT, false, null));

        List<Request> requests = store.takeRequests();
        // Three to list it, and an opening and a range each for the splitter, the sampler and the map.
        assertThat(requests)
                .filteredOn(request -> !request.path().endsWith(".data"))
                .hasSizeLessThanOrEqualTo(9);
        // Two uploads, two requests for the plan, and two for each reducer.
        assertThat(requests)
                .filteredOn(request -> request.path().endsWith(".data"))
                .hasSize(2 + 2 + 2 * REDUCERS);
    }

    @Test
    void slicesOfAFileLargerThanWhatIsFetchedAheadGiveTheSameParts() throws IOException {
        addInput("lines", lines(3 << 20, 0));

        assertThat(run(SORT, true, 1_500_000L)).isEqualTo(run(SORT, false, 1_500_000L));
    }

    @Test
    void smallFilesAndTheMapsOfAReducerAreAskedForSideBySide() throws IOException {
        for (int file = 0; file < 4 * MAPS; file++) {
            addInput("lines-" + file, lines(8 << 10, file));
        }
        // Two slots that each made one request at a time would never get past these.
        CountDownLatch inputs = new CountDownLatch(MAPS);
        CountDownLatch shuffles = new CountDownLatch(MAPS);
        Set<String> uploads = new CopyOnWriteArraySet<>();
        AtomicInteger inVain = new AtomicInteger();
        store.intercept(request -> {
            if (request.changes()) {
                uploads.add(request.path());
            } else if (request.method().equals("GET") && request.path().contains("lines-")) {
                meet(inputs, inVain);
            } else if (uploads.stream().skip(1).anyMatch(request.path()::equals)) {
                meet(shuffles, inVain);
            }
            return null;
        });

        assertThat(run(SORT, true, 64L << 10)).isEqualTo(run(SORT, false, 64L << 10));
        assertThat(List.of(inputs.getCount(), shuffles.getCount(), (long) inVain.get()))
                .containsOnly(0L);
    }

    private static void meet(CountDownLatch others, AtomicInteger inVain) {
        others.countDown();
        try {
            inVain.addAndGet(others.await(20, TimeUnit.SECONDS) ? 0 : 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Test
    void aSortAfterAShuffleHasEvenRanges() throws IOException {
        String text = lines(1 << 20, 0);
        addInput("lines", text);
        Job distinct = plan -> plan.lines()
                .<Text, None>map(Codec.TEXT, Codec.NONE, (line, out) -> out.emit(Text.of(line), None.NONE))
                .groups()
                .<Text, None>map(Codec.TEXT, Codec.NONE, (group, out) -> out.emit(group.key(), None.NONE))
                .sorted()
                .write();

        List<String> parts = run(distinct, false, null);

        assertThat(String.join("", parts).lines())
                .isEqualTo(text.lines().distinct().sorted().toList());
        assertThat(parts).hasSize(REDUCERS).allMatch(part -> part.length() > text.length() / REDUCERS / 2);
        assertThat(run(distinct, true, 300_000L)).isEqualTo(parts);
    }

    @Test
    void aReducerThatRefusesASampleLeavesOneRange() throws IOException {
        addInput("lines", "line\n".repeat(100_000));
        Job strict = plan -> plan.lines()
                .<Text>mapToLong(Codec.TEXT, (line, out) -> out.emit(Text.of(line), 1))
                .combine(Long::sum)
                .entries()
                .<Text, None>map(Codec.TEXT, Codec.NONE, (pair, out) -> {
                    assertThat(pair.value()).isEqualTo(100_000);
                    out.emit(pair.key(), None.NONE);
                })
                .sorted()
                .write();

        assertThat(run(strict, false, null)).containsExactly("line\n");
    }

    @Test
    void compressionChangesNeitherPairsNorChecksumAndDamageIsALostInput() throws IOException {
        URI plain = directory.resolve("plain").toUri();
        URI packed = directory.resolve("packed").toUri();
        Storage storage = remote(packed::equals);
        byte[] noise = new byte[200_000];
        new Random(0).nextBytes(noise);
        List<Text> values =
                List.of(Text.of(lines(90_000, 0)), Text.of(noise), Text.of("short"), Text.of(lines(900, 1)));
        try (TaskResources workspace = new TaskResources(storage, new Memory(1 << 20), new TaskControl(), directory)) {
            RunFileWriter local = write(workspace, plain, values);
            RunFileWriter remote = write(workspace, packed, values);
            RemoteRun run = new RemoteRun(workspace, packed, remote.bytes(), 1, 2, IllegalStateException::new);

            assertThat(remote.bytes()).isLessThan(local.bytes() - 90_000);
            assertThat(remote.plainBytes()).isEqualTo(local.bytes());
            assertThat(remote.checksum()).isEqualTo(local.checksum());
            assertThat(valuesOf(run)).isEqualTo(values);

            byte[] whole = storage.readAll(packed);
            storage.writeAll(packed, Arrays.copyOf(whole, whole.length - 1), false);
            assertThatThrownBy(() -> valuesOf(run)).isInstanceOf(IllegalStateException.class);
            whole[whole.length - 100] ^= 1;
            storage.writeAll(packed, whole, false);
            assertThatThrownBy(() -> valuesOf(run)).isInstanceOf(IllegalStateException.class);
            storage.delete(packed);
            assertThatThrownBy(() -> valuesOf(run)).isInstanceOf(IllegalStateException.class);
        }
    }

    private static RunFileWriter write(TaskResources workspace, URI location, List<Text> values) {
        try (RunFileWriter file = new RunFileWriter(workspace, location)) {
            for (int partition = 0; partition < 2; partition++) {
                values.forEach(value -> file.put(Text.of("key"), value));
                file.endPartition();
            }
            file.commit();
            return file;
        }
    }

    private static List<Text> valuesOf(RemoteRun remote) {
        List<Text> values = new ArrayList<>();
        try (var run = remote.get()) {
            run.drainTo((key, value) -> values.add(value.copy()));
        }
        return values;
    }
}
