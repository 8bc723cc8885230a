package dev.fanfold.jobs.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamTest {
    private static final Path EXAMPLES =
            Path.of("../../examples/streaming").toAbsolutePath().normalize();

    @TempDir
    Path directory;

    static LocalJob mapper(String command) {
        return LocalJob.of(new Stream()).param("mapper", command).attempts(1);
    }

    private static LocalJob identity() {
        return mapper("cat").param("reducer", "cat");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 100})
    void mapOnlyKeepsEveryByteInInputOrder(int splitSize) {
        byte[] result = mapper("cat")
                .file("1", "b\r\n\ncaf\u00e9\t\0\nz".getBytes(ISO_8859_1))
                .file("2", "a\n")
                .splitSize(splitSize)
                .run()
                .bytes();

        assertThat(new String(result, ISO_8859_1)).isEqualTo("b\r\n\ncaf\u00e9\t\0\nz\na\n");
    }

    @Test
    void endsTheLastLineOfEachCommand() {
        assertThat(mapper("tr -d '\\n'")
                        .file("1", "a\nb\n")
                        .file("2", "c\n")
                        .run()
                        .text())
                .isEqualTo("ab\nc\n");
    }

    @Test
    void sortsByKeyAloneKeepsValuesInInputOrderAndAddsNoTab() {
        assertThat(identity()
                        .text("b\t2\na\1\nb\na\t9\nb\t1\nb\t\n")
                        .splitSize(7)
                        .run()
                        .text())
                .isEqualTo("a\t9\na\1\nb\t2\nb\nb\t1\nb\t\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40, 200_000})
    void repeatedLinesAllReachTheReducerInInputOrder(int keys) {
        Random random = new Random(keys);
        List<String> values = List.of("", "\t", "\t1", "\t\0", "\t123456", "\t1234567", "\ta longer value");
        List<String> lines = new ArrayList<>(Collections.nCopies(140_000, "hot\t1"));
        for (int i = 0; i < 150_000; i++) {
            int key = random.nextInt(keys);
            String line = "\0".repeat(key % 3) + "é".repeat(key % 8) + (key == 0 ? "" : key / 3);
            lines.add(line + values.get(random.nextInt(3) == 0 ? random.nextInt(values.size()) : 2));
        }
        LocalJob job = identity().text(String.join("\n", lines) + "\n").memory(4 << 20);

        lines.sort(Comparator.comparing(line -> field(line, 0)));
        assertThat(job.run().text().equals(String.join("\n", lines) + "\n")).isTrue();
    }

    @Test
    void needsNoMapper() {
        assertThat(LocalJob.of(new Stream())
                        .param("reducer", "uniq")
                        .text("b\na\nb")
                        .run()
                        .lines())
                .containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePythonExampleCountsWords(boolean combine) {
        Random random = new Random(1);
        Map<String, Integer> counts = new TreeMap<>();
        StringBuilder text = new StringBuilder("\n");
        for (int i = 1; i <= 20_000; i++) {
            String word = "é" + (char) ('a' + random.nextInt(26)) + (char) ('a' + random.nextInt(9));
            counts.merge(word, 1, Integer::sum);
            text.append(word).append(i % 10 == 0 ? "\n" : " ");
        }
        LocalJob job = mapper("count_words.py")
                .param("reducer", "sum_counts.py")
                .sideFile(EXAMPLES.resolve("count_words.py"))
                .sideFile(EXAMPLES.resolve("sum_counts.py"))
                .text(text.toString())
                .splitSize(60_000);

        LocalJob.Result result = (combine ? job.param("combiner", "./sum_counts.py") : job).run();

        assertThat(result.lines())
                .isEqualTo(counts.entrySet().stream()
                        .map(count -> count.getKey() + "\t" + count.getValue())
                        .toList());
        assertThat(result.counter("text.lines without words")).isEqualTo(1);
    }

    @Test
    void theAwkExampleFindsTheLargestDownloads() {
        LocalJob job = mapper("awk -f request_sizes.awk")
                .param("reducer", "awk -f first_two.awk")
                .param("sort-key", "2nr")
                .sideFile(EXAMPLES.resolve("request_sizes.awk"))
                .sideFile(EXAMPLES.resolve("first_two.awk"))
                .input(EXAMPLES.resolve("access.log"));

        assertThat(job.run().lines())
                .containsExactly(
                        "192.0.2.7\t1048576\t/manual.pdf",
                        "192.0.2.7\t20480\t/logo.png",
                        "198.51.100.4\t20480\t/logo.png",
                        "198.51.100.4\t3071\t/style.css",
                        "203.0.113.9\t0\t/index.html");
    }

    @Test
    void secondarySortGivesOneReducerEachGroupInOrder() throws IOException {
        Random random = new Random(2);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            lines.add("u" + random.nextInt(30) + "\t" + (random.nextInt(200) - 50) + "\t" + i);
        }
        Path output = directory.resolve("out");

        identity()
                .param("key-fields", "2")
                .param("partition-fields", "1")
                .param("sort-key", "2n")
                .text(String.join("\n", lines))
                .splitSize(9000)
                .reducers(3)
                .output(output)
                .run();

        lines.sort(Comparator.comparing((String line) -> field(line, 0))
                .thenComparing(line -> Integer.parseInt(field(line, 1))));
        int total = 0;
        for (int part = 0; part < 3; part++) {
            List<String> got = Files.readAllLines(output.resolve("mr-out-" + part));
            List<String> users =
                    got.stream().map(line -> field(line, 0)).distinct().toList();
            assertThat(got)
                    .isNotEmpty()
                    .isEqualTo(lines.stream()
                            .filter(line -> users.contains(field(line, 0)))
                            .toList());
            total += got.size();
        }
        assertThat(total).isEqualTo(lines.size());
    }

    @Test
    void keysThatSortAsEqualStillStayApart() {
        LocalJob job = identity().param("sort-key", "1n").param("sort-key", "2r");

        assertThat(job.text("10\ta\n1\ta\n01\tb\n1\tc\n9\ta\n").run().lines())
                .containsExactly("01\tb", "1\tc", "1\ta", "9\ta", "10\ta");
    }

    @Test
    void aCombinerThatChangesKeysIsSortedAgain() {
        LocalJob job = identity().param("combiner", "tr abc cba").text("a\t1\nb\t2\nc\t3\na\t4\n");

        assertThat(job.splitSize(12).run().lines()).containsExactly("a\t3", "b\t2", "c\t1", "c\t4");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 100})
    void eachMapperGetsItsFilesHeaderOnce(int splitSize) {
        LocalJob job = mapper("read -r header; sed \"s/^/$header=/\"")
                .param("header", "true")
                .file("1", "\uFEFFx\n1\n22\n333\n")
                .file("2", "y\n4\n");

        assertThat(job.splitSize(splitSize).run().lines()).containsExactly("x=1", "x=22", "x=333", "y=4");
    }

    @Test
    void packedFilesEachKnowTheirName() {
        LocalJob job = mapper("echo \"${mapreduce_map_input_file##*/} ${map_input_file%%/*} $mapreduce_task_ismap\"");

        assertThat(job.file("a b%.txt", "1\n").file("é.txt", "2\n").run().lines())
                .containsExactly("a b%.txt file: true", "é.txt file: true");
    }

    @Test
    void emptyInputStartsNoCommand() {
        assertThat(mapper("exit 3").param("reducer", "exit 4").text("").run().text())
                .isEmpty();
    }

    @Test
    void passesVariablesAndCommandsAsTyped() {
        assertThat(mapper("echo \"$API_TOKEN é $#\"")
                        .param("env", "API_TOKEN=a=b 'ü'")
                        .text("x")
                        .run()
                        .text())
                .isEqualTo("a=b 'ü' é 0\n");
    }

    @Test
    void aCommandCannotChangeTheSideFileItWasGiven() throws IOException {
        Path table = Files.writeString(directory.resolve("table"), "kept\n");

        assertThat(mapper("cat table; echo lost > table")
                        .sideFile(table)
                        .text("x")
                        .run()
                        .text())
                .isEqualTo("kept\n");
        assertThat(table).hasContent("kept");
    }

    @Test
    void pumpsAllThreePipesAtOnce() throws IOException {
        Path input = directory.resolve("input");
        Files.write(input, ("x".repeat(1023) + "\n").repeat(100 << 10).getBytes(UTF_8));
        Path output = directory.resolve("out");

        mapper("yes noise | head -c 1048576 >&2; cat")
                .input(input)
                .splitSize(1 << 30)
                .output(output)
                .run();

        assertThat(Files.mismatch(input, output.resolve("mr-out-0"))).isEqualTo(-1);
    }

    @Test
    void aLongLineCrossesTheShuffleIntact() {
        String line = "k\t" + "é".repeat(1 << 19);

        assertThat(identity().text("z\n" + line + "\na\n").run().lines()).containsExactly("a", line, "z");
    }

    @ParameterizedTest
    @CsvSource({
        "combiner, cat, --combiner needs --reducer",
        "sort-key, 2n, --sort-key needs --reducer",
        "env, NAME, NAME=VALUE",
        "ok-exit, '1,x', from 0 to 255",
        "reducer, ' ', --reducer: The command is empty"
    })
    void refusesWrongOptions(String option, String value, String message) {
        var failure = mapper("cat").param(option, value).text("a\n").run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        assertThat(failure.message()).contains(message);
    }

    private static String field(String line, int index) {
        return line.split("\t", -1)[index];
    }
}
