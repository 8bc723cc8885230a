package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.job;
import static dev.fanfold.jobs.rows.Runs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomOrderTest {
    @TempDir
    Path directory;

    @Test
    void theOrderDependsOnlyOnTheInputAndTheSeed() throws Exception {
        List<String> whole = numbers("seed=42").run().lines();
        Path out = directory.resolve("out");
        numbers("seed=42")
                .splitSize(3000)
                .reducers(5)
                .memory(1 << 16)
                .output(out)
                .run()
                .bytes();
        List<String> parts = new ArrayList<>();
        for (int part = 0; part < 5; part++) {
            List<String> lines = Files.readAllLines(out.resolve("mr-out-" + part));
            assertThat(lines).hasSizeBetween(3700, 4300);
            parts.addAll(lines);
        }

        assertThat(whole)
                .hasSize(20_000)
                .doesNotHaveDuplicates()
                .isEqualTo(parts)
                .isNotEqualTo(numbers("seed=43").run().lines());
        assertThat(numbers("seed=42", "limit=70").splitSize(30_000).run().lines())
                .isEqualTo(whole.subList(0, 70));
        assertThat(numbers("seed=42", "limit=999999").run().lines()).isEqualTo(whole);
        assertThat(numbers("seed=42", "limit=0").run().lines()).isEmpty();
    }

    @Test
    void theSummaryGivesTheSeedThatWasDrawn() {
        LocalJob.Result drawn = numbers().run();
        String seed = drawn.status().notes().get(0).replaceAll("\\D", "");

        assertThat(numbers("seed=" + seed).run().text())
                .isEqualTo(drawn.text())
                .isNotEqualTo(numbers().run().text());
    }

    /** Each limit is what chance passes once in a thousand times. */
    @Test
    void theOrderIsUniform() {
        int[] tenths = new int[100];
        int[] neighbours = new int[100];
        int[] orders = new int[6];
        for (int seed = 0; seed < 3; seed++) {
            int[] order = numbers("seed=" + seed).run().lines().stream()
                    .mapToInt(Integer::parseInt)
                    .toArray();
            int[] places = new int[order.length];
            for (int place = 0; place < order.length; place++) {
                places[order[place]] = place;
                tenths[place / 2000 * 10 + order[place] / 2000]++;
            }
            for (int i = 0; i < 10_000; i++) {
                // These two have the same offset in their files.
                neighbours[places[i] / 2000 * 10 + places[i + 10_000] / 2000]++;
            }
            for (int i = 0; i + 2 < places.length; i += 3) {
                int first = (places[i] > places[i + 1] ? 1 : 0) + (places[i] > places[i + 2] ? 1 : 0);
                orders[2 * first + (places[i + 1] > places[i + 2] ? 1 : 0)]++;
            }
        }

        assertThat(chiSquare(tenths)).isLessThan(126);
        assertThat(chiSquare(neighbours)).isLessThan(148);
        assertThat(chiSquare(orders)).isLessThan(20.5);
    }

    @Test
    void aTableKeepsOneHeaderAndItsRowsWhole() {
        String shuffled = text(() -> job("shuffle", "seed=1")
                .file("a.csv", "id,t\n1,\"x\ny\"\n2,b\n")
                .file("b.CSV", "id,t\n3,c\n"));

        assertThat(shuffled)
                .startsWith("id,t\n")
                .contains("1,\"x\ny\"\n", "2,b\n", "3,c\n")
                .hasSize(21);
        assertThat(job("shuffle", "lines").file("a.csv", "id\n1\n").run().lines())
                .containsExactlyInAnyOrder("id", "1");
        assertThat(job("shuffle", "output-format=jsonl")
                        .file("a.txt", "x,\"y\"\r\n")
                        .run()
                        .text())
                .isEqualTo("{\"line\":\"x,\\\"y\\\"\"}\n");
        assertThat(job("shuffle", "lines", "where=line~^b")
                        .text("a\nb,\"\n")
                        .run()
                        .text())
                .isEqualTo("b,\"\n");
    }

    private static LocalJob numbers(String... options) {
        LocalJob job = job("shuffle", options);
        for (int from : new int[] {0, 10_000}) {
            job.text(IntStream.range(from, from + 10_000)
                    .mapToObj("%05d\n"::formatted)
                    .collect(Collectors.joining()));
        }
        return job;
    }

    private static double chiSquare(int[] counts) {
        double expected = (double) IntStream.of(counts).sum() / counts.length;
        return IntStream.of(counts)
                .mapToDouble(count -> (count - expected) * (count - expected) / expected)
                .sum();
    }
}
