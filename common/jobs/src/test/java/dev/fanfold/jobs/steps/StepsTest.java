package dev.fanfold.jobs.steps;

import static dev.fanfold.api.Codec.LONG;
import static dev.fanfold.api.Codec.STRING;
import static dev.fanfold.api.Codec.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Input;
import dev.fanfold.api.Job;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Text;
import dev.fanfold.protocol.Counters;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each step of the job API against a sequential program. */
class StepsTest {
    @TempDir
    Path directory;

    private Random random;
    private List<Line> input;

    record Line(String key, long number) {
        static Line parse(String line) {
            int space = line.indexOf(' ');
            return new Line(line.substring(0, space), Long.parseLong(line.substring(space + 1)));
        }

        @Override
        public String toString() {
            return key + " " + number;
        }
    }

    @RepeatedTest(6)
    void valuesArriveInInputOrder(RepetitionInfo repetition) {
        generate(repetition);
        List<String> expected =
                byKey(lines -> lines.stream().map(line -> line.number() + ";").collect(Collectors.joining()));

        assertThat(run(plan -> strings(plan)
                        .reduce(STRING, (key, values) -> String.join("", values))
                        .write()))
                .isEqualTo(expected);
        assertThat(run(plan -> strings(plan).combine(String::concat).write())).isEqualTo(expected);
        assertThat(run(plan -> strings(plan)
                        .combineSorted((cursor, out) -> {
                            while (cursor.next()) {
                                out.emit(cursor.key(), cursor.value());
                            }
                        })
                        .sorted()
                        .combine(String::concat)
                        .write()))
                .isEqualTo(expected);
    }

    @RepeatedTest(6)
    void aCombinerMayKeepEitherBorrowedValue(RepetitionInfo repetition) {
        generate(repetition);

        assertThat(run(plan -> plan.lines()
                        .map(
                                STRING,
                                TEXT,
                                (line, out) -> out.emit(Line.parse(line).key(), Text.of(line)))
                        .combine((left, right) -> left.compareTo(right) < 0 ? left : right)
                        .write()))
                .isEqualTo(byKey(lines ->
                        lines.stream().map(Line::toString).sorted().findFirst().orElseThrow()));
        assertThat(run(plan -> numbers(plan).combine((left, right) -> right).write()))
                .isEqualTo(byKey(lines -> lines.get(lines.size() - 1).number()));
    }

    @RepeatedTest(6)
    void valuesCanBeSortedAndLeftUnread(RepetitionInfo repetition) {
        generate(repetition);

        assertThat(run(plan -> numbers(plan)
                        .sortValues()
                        .sorted()
                        .reduce(LONG, (key, values) -> values.iterator().next())
                        .write()))
                .isEqualTo(byKey(
                        lines -> lines.stream().mapToLong(Line::number).min().orElseThrow()));
    }

    @RepeatedTest(6)
    void stagesChainIntoATopN(RepetitionInfo repetition) {
        generate(repetition);
        Job top = plan -> numbers(plan)
                .combine(Long::sum)
                .entries()
                .map(LONG.descending(), STRING, (sum, out) -> out.emit(sum.value(), sum.key()))
                .sortValues()
                .first(7)
                .write();

        assertThat(run(top))
                .isEqualTo(byKey(lines -> lines.stream().mapToLong(Line::number).sum()).stream()
                        .map(Line::parse)
                        .sorted(Comparator.comparing(Line::number).reversed().thenComparing(Line::key))
                        .limit(7)
                        .map(sum -> sum.number() + " " + sum.key())
                        .toList());
    }

    @RepeatedTest(6)
    void joinsGiveEveryCombination(RepetitionInfo repetition) throws IOException {
        generate(repetition);
        List<Line> right =
                input.stream().filter(line -> line.number() % 50 == 0).toList();
        Path rightFile = Files.write(
                directory.resolve("right"), right.stream().map(Line::toString).toList());
        List<String> inner = new ArrayList<>();
        List<String> outer = new ArrayList<>();
        input.stream().sorted(Comparator.comparing(Line::key)).forEach(left -> {
            List<String> matches = right.stream()
                    .filter(line -> line.key().equals(left.key()))
                    .map(line -> left + " " + line.number())
                    .toList();
            inner.addAll(matches);
            outer.addAll(matches.isEmpty() ? List.of(left + " ") : matches);
        });

        assertThat(job(plan -> numbers(plan)
                                .sorted()
                                .join(numbers(plan.input("right")))
                                .write())
                        .input("right", rightFile)
                        .run()
                        .lines())
                .isEqualTo(inner);
        assertThat(job(plan -> numbers(plan)
                                .leftJoin(numbers(plan.input("right")))
                                .write())
                        .input("right", rightFile)
                        .run()
                        .lines())
                .isEqualTo(outer);
    }

    @Test
    void aPartitionerChoosesThePart() {
        Path out = directory.resolve("out");
        LocalJob.of(plan -> numbers(plan)
                        .sortValues()
                        .partitionBy((key, count) -> key.length() % count)
                        .write())
                .text("a 2\nbb 1\na 1\n")
                .reducers(2)
                .output(out)
                .run()
                .text();

        assertThat(out.resolve("mr-out-0")).hasContent("bb 1\n");
        assertThat(out.resolve("mr-out-1")).hasContent("a 1\na 2\n");
    }

    @Test
    void everyLineEndGivesEachLineOnceAtEverySplitSize() {
        for (String text : List.of("a\r\nb\r\n\r\nc", "a\nb\n\nc\n", "a\rb\r\rc\r")) {
            for (int size = 1; size <= text.length(); size++) {
                assertThat(LocalJob.of(plan -> plan.text().write())
                                .text(text)
                                .splitSize(size)
                                .run()
                                .text())
                        .isEqualTo("a\nb\n\nc\n");
            }
        }
    }

    @Test
    void aLongLineCrossesBuffersAndSplits() {
        String text = "a\n" + "é".repeat(1 << 19) + "\nb\n";

        assertThat(LocalJob.of(plan -> plan.lines().write())
                        .text(text)
                        .splitSize(300_001)
                        .run()
                        .text())
                .isEqualTo(text);
    }

    @Test
    void oneKeysValuesMayExceedMemory() {
        Job count = plan -> plan.text()
                .map(TEXT, LONG, (line, out) -> {
                    for (long i = 0; i < 1_000_000; i++) {
                        out.emit(line, i);
                    }
                })
                .reduce(LONG, (key, values) -> {
                    long inOrder = 0;
                    for (long value : values) {
                        inOrder += value == inOrder ? 1 : 0;
                    }
                    return inOrder;
                })
                .write();
        LocalJob.Result result =
                LocalJob.of(count).text("hot\n").threads(1).memory(256 << 10).run();

        assertThat(result.lines()).containsExactly("hot 1000000");
        assertThat(result.counter(Counters.SPILLS)).isGreaterThan(100);
    }

    @Test
    void parametersSideFilesCountersAndHooksReachEveryTask() throws IOException {
        Path side = Files.writeString(directory.resolve("suffix.txt"), "!");
        Job job = plan -> {
            StringBuilder suffix = new StringBuilder(plan.param("mark"));
            plan.onSetUp(() -> suffix.append(Files.readString(plan.sideFiles().get("suffix.txt"))));
            plan.onCleanUp(plan.counter("cleaned")::increment);
            plan.settings().header("head");
            plan.lines()
                    .filter(line -> !line.equals("b"))
                    .map(STRING, (line, out) -> out.emit(line + suffix))
                    .write();
        };
        LocalJob.Result result = LocalJob.of(job)
                .text("a\nb\nc\n")
                .param("mark", "?")
                .sideFile(side)
                .splitSize(2)
                .run();

        assertThat(result.lines()).containsExactly("head", "a?!", "c?!");
        assertThat(result.counter("cleaned")).isEqualTo(3);
    }

    @Test
    void allocationOnTheTextPathDoesNotGrowWithTheInput() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Job measured = plan -> {
            plan.onSetUp(() -> plan.counter("allocated").add(-threads.getCurrentThreadAllocatedBytes()));
            plan.onCleanUp(() -> plan.counter("allocated").add(threads.getCurrentThreadAllocatedBytes()));
            plan.text()
                    .mapToLong(TEXT, (line, out) -> {
                        for (Text word : line.words()) {
                            out.emit(word, 1);
                        }
                    })
                    .combine(Long::sum)
                    .write();
        };
        IntFunction<Long> allocated = lines -> LocalJob.of(measured)
                .text("naïve words and anunusuallylongword\n".repeat(lines))
                .threads(1)
                .run()
                .counter("allocated");

        assertThat(allocated.apply(400_000)).as("under a byte a line").isLessThan(allocated.apply(4_000) + 400_000);
    }

    private void generate(RepetitionInfo repetition) {
        random = new Random(repetition.getCurrentRepetition());
        int keys = 1 << random.nextInt(11);
        input = Stream.generate(() -> new Line("k" + random.nextInt(keys), random.nextInt(2000) - 1000L))
                .limit(random.nextInt(2500))
                .toList();
    }

    private List<String> byKey(Function<List<Line>, Object> result) {
        return input.stream()
                .collect(Collectors.groupingBy(Line::key, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> group.getKey() + " " + result.apply(group.getValue()))
                .toList();
    }

    private List<String> run(Job job) {
        return job(job).run().lines();
    }

    private LocalJob job(Job job) {
        return LocalJob.of(job)
                .text(input.stream().map(line -> line + "\n").collect(Collectors.joining()))
                .splitSize(500 + random.nextInt(20_000))
                .threads(2)
                .memory(8192L << random.nextInt(8))
                .reducers(1 + random.nextInt(4));
    }

    private static Pairs<String, Long> numbers(Input input) {
        return input.lines()
                .map(
                        STRING,
                        LONG,
                        (line, out) -> out.emit(
                                Line.parse(line).key(), Line.parse(line).number()));
    }

    private static Pairs<String, String> strings(Input input) {
        return input.lines()
                .map(
                        STRING,
                        STRING,
                        (line, out) -> out.emit(
                                Line.parse(line).key(), Line.parse(line).number() + ";"));
    }
}
