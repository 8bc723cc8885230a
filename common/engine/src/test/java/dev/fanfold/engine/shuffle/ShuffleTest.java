package dev.fanfold.engine.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Tallies;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Counters;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShuffleTest {
    private static final int ROUNDS = 120 * Integer.getInteger("fanfold.fuzz", 1);

    @TempDir
    Path scratch;

    private record Item(Text key, Text value) {}

    @Test
    void sortsAsAStableListSortDoes() throws IOException {
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            List<Item> items = items(random);
            int count = 1 + random.nextInt(5);
            List<Text> boundaries = IntStream.range(1, count)
                    .mapToObj(i -> key(random, 3))
                    .sorted()
                    .toList();
            boolean ranged = random.nextBoolean();
            ToIntFunction<Text> partitionOf = key -> ranged
                    ? (int) boundaries.stream()
                            .filter(boundary -> boundary.compareTo(key) <= 0)
                            .count()
                    : Partitioning.byHash(key, count);
            Partitioning partitioning =
                    ranged ? new Partitioning.Ranges(count, boundaries) : new Partitioning.Computed(count, partitionOf);
            long budget = 8192L << random.nextInt(10);

            try (TaskResources workspace = workspace(budget);
                    Sorter sorter = new Sorter(workspace, budget, partitioning, Function.identity())) {
                items.forEach(item -> sorter.put(item.key(), item.value()));
                for (int i = 0; i < count; i++) {
                    int partition = i;
                    assertThat(read(sorter.open(partition)))
                            .as("seed %d", seed)
                            .isEqualTo(items.stream()
                                    .filter(item -> partitionOf.applyAsInt(item.key()) == partition)
                                    .sorted(Comparator.comparing(Item::key))
                                    .toList());
                }
            }
        }
    }

    @Test
    void tableFoldsInOrderAlsoWhenTheCombinerRefuses() throws IOException {
        // A tally is a polynomial hash and its multiplier: associative, and sensitive to order.
        Tallies.Combiner fold = (into, at, next, nextAt) -> {
            into[at] = into[at] * next[nextAt + 1] + next[nextAt];
            into[at + 1] *= next[nextAt + 1];
            return true;
        };
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            Map<Text, long[]> expected = new TreeMap<>();
            Map<Text, long[]> actual = new TreeMap<>();
            Tallies.Combiner moody =
                    (into, at, next, nextAt) -> next[nextAt] % 7 != 0 && fold.tryCombine(into, at, next, nextAt);
            long budget = 1024L << random.nextInt(14);
            TallyCodec codec = new TallyCodec(2);
            try (TaskResources workspace = workspace(budget);
                    TallyTable table = new TallyTable(
                            workspace,
                            budget,
                            new TallyFolding(2, moody),
                            (key, value) -> fold.tryCombine(
                                    actual.computeIfAbsent(key.copy(), unused -> new long[] {0, 1}),
                                    0,
                                    codec.decode(value),
                                    0))) {
                for (Item item : items(random)) {
                    long[] tally = {random.nextLong(), 31};
                    fold.tryCombine(expected.computeIfAbsent(item.key(), unused -> new long[] {0, 1}), 0, tally, 0);
                    table.add(item.key(), tally);
                }
                table.drain();
            }
            assertThat(actual.keySet()).as("seed %d", seed).isEqualTo(expected.keySet());
            assertThat(actual.values().toArray())
                    .as("seed %d", seed)
                    .isEqualTo(expected.values().toArray());
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 67108864, true", "40, 67108864, true", "0, 1048576, false", "40, 2097152, false"})
    void aTableGrowsOrEmptiesItselfAndSaysWhetherAKeyCameTwice(int padding, long budget, boolean fits) {
        Random random = new Random(padding);
        Map<String, Long> expected = new HashMap<>();
        Map<String, Long> actual = new HashMap<>();
        try (TaskResources workspace = workspace(budget);
                Sorter sorter = new Sorter(workspace, budget, Partitioning.single(), Function.identity())) {
            try (TallyTable table = new TallyTable(workspace, budget, TallyFolding.ofLongs(Long::sum), sorter)) {
                for (long i = 0; i < 200_000; i++) {
                    int number = random.nextInt(60_000);
                    String key = "x".repeat(number % 3 * padding) + number;
                    expected.merge(key, i, Long::sum);
                    table.add(Text.of(key), i);
                }
                assertThat(table.drain()).isEqualTo(fits);
            }
            List<Item> pairs = read(sorter.open(0));
            pairs.forEach(pair -> actual.merge(pair.key().toString(), Codec.LONG.decode(pair.value()), Long::sum));

            assertThat(actual.equals(expected)).isTrue();
            assertThat(pairs.size() == expected.size()).isEqualTo(fits);
        }
    }

    @ParameterizedTest
    @CsvSource({"50, 67108864", "60000, 67108864", "60000, 1048576", "100000000, 262144"})
    void aFoldReachesEachKeysOwnTallyInTheTableOrPastIt(int keys, long budget) {
        Random random = new Random(keys);
        Map<String, Long> expected = new HashMap<>();
        Map<String, Long> actual = new HashMap<>();
        try (TaskResources workspace = workspace(budget);
                TallyTable table = new TallyTable(
                        workspace,
                        budget,
                        TallyFolding.ofLongs(Long::sum),
                        (key, value) -> actual.merge(key.toString(), Codec.LONG.decode(value), Long::sum))) {
            for (int round = 0; round < 60; round++) {
                int count = random.nextInt(3000);
                TextBuilder bytes = new TextBuilder();
                int[] starts = new int[count];
                int[] ends = new int[count];
                long[] values = random.longs(count, -1000, 1000).toArray();
                for (int i = 0; i < count; i++) {
                    int number = random.nextInt(keys);
                    String key = "x".repeat(number % 4 * 7) + (number == 0 ? "" : number);
                    starts[i] = bytes.length();
                    ends[i] = bytes.append(key).length();
                    expected.merge(key, values[i], Long::sum);
                    if (i % 100 == 0) {
                        table.add(Text.of(key), 1);
                        expected.merge(key, 1L, Long::sum);
                    }
                }
                table.foldAll(
                        Arrays.copyOf(bytes.text().array(), bytes.length()),
                        starts,
                        ends,
                        count,
                        (tallies, places, from, some) -> {
                            for (int i = 0; i < some; i++) {
                                tallies[places[i]] += values[from + i];
                            }
                        });
            }
            table.drain();
        }
        assertThat(actual.equals(expected)).isTrue();
    }

    @Test
    void anyChangedByteOrCutOfAFileIsNoticed() throws IOException {
        Path file = scratch.resolve("run");
        try (TaskResources workspace = workspace(1 << 20)) {
            try (RunFileWriter writer = new RunFileWriter(workspace, file.toUri())) {
                for (String key : List.of("one", "two")) {
                    writer.put(Text.of(key), Text.of("value"));
                    writer.endPartition();
                }
                writer.commit();
            }
            byte[] whole = Files.readAllBytes(file);
            Runnable readAll = () -> IntStream.range(0, 2)
                    .forEach(partition ->
                            read(new RunFileReader(workspace, file.toUri(), partition, 2, IllegalStateException::new)));
            readAll.run();
            for (int i = 0; i < whole.length; i++) {
                byte[] changed = whole.clone();
                changed[i] ^= 4;
                for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, i))) {
                    Files.write(file, damaged);
                    assertThatThrownBy(readAll::run).isInstanceOf(IllegalStateException.class);
                }
            }
        }
    }

    /** Tasks of one job may run on workers of two releases, which must agree. */
    @Test
    void hashPartitionsStayAsTheyAre() {
        assertThat(Stream.of("", "a", "sixteen bytes ok", "a key of more than sixteen bytes")
                        .map(key -> Partitioning.byHash(Text.of(key), 1000)))
                .containsExactly(290, 230, 129, 589);
    }

    @Test
    void spoolReplaysInOrderPastItsBudget() throws IOException {
        List<Item> items = IntStream.range(0, 3000)
                .mapToObj(i -> new Item(Text.of("k" + i), Text.of("v".repeat(i % 300))))
                .toList();
        try (TaskResources workspace = workspace(1 << 16);
                Spool spool = new Spool(workspace, 1 << 14)) {
            items.forEach(item -> spool.put(item.key(), item.value()));
            for (int round = 0; round < 2; round++) {
                List<Item> replayed = new ArrayList<>();
                spool.replay((key, value) -> replayed.add(new Item(key.copy(), value.copy())));
                assertThat(replayed).isEqualTo(items);
            }
            assertThat(workspace.counters().own().get(Counters.SPILLS)).isGreaterThan(10);
        }
    }

    private TaskResources workspace(long budget) {
        return new TaskResources(Storages.standard(), new Memory(budget), new TaskControl(), scratch);
    }

    private static List<Item> items(Random random) {
        int longest = 1 + random.nextInt(30);
        String shared = "shared/".repeat(random.nextInt(4) == 0 ? random.nextInt(50) : 0);
        return IntStream.range(0, random.nextInt(1 << random.nextInt(14)))
                .mapToObj(i -> new Item(
                        new TextBuilder()
                                .append(shared)
                                .append(key(random, longest))
                                .text(),
                        Text.of(random.nextInt(2000) == 0 ? "v".repeat(100_000) : Integer.toString(i))))
                .toList();
    }

    private static Text key(Random random, int longest) {
        TextBuilder key = new TextBuilder();
        for (int i = random.nextInt(longest + 1); i > 0; i--) {
            key.appendByte(random.nextInt(4) > 0 ? 0 : "\1a\u0080\u00ff".charAt(random.nextInt(4)));
        }
        return key.text();
    }

    private static List<Item> read(Run run) {
        try (run) {
            List<Item> items = new ArrayList<>();
            run.drainTo((key, value) -> items.add(new Item(key.copy(), value.copy())));
            return items;
        }
    }
}
