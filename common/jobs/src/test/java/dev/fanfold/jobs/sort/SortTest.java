package dev.fanfold.jobs.sort;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Run with {@code -Dsort.seeds=N} for a longer comparison with GNU sort. */
class SortTest {
    private static final String[] PIECES = {
        " ", " ", "  ", "\t", ",", ",", ",", "-", ".", "+", "0", "0", "00", "1", "5", "9", "10", "a", "A", "b", "_",
        "e", "\0", "\1", "\u00ff", "\u00e9", "\r"
    };

    @TempDir
    Path directory;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("sort.seeds", 150));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithGnuSort(int seed) throws Exception {
        Random random = new Random(seed * 7919L + 1_000_003);
        Path input = Files.write(directory.resolve("input"), randomLines(random).getBytes(ISO_8859_1));
        LocalJob job = LocalJob.of(new Sort()).input(input).splitSize(200 + random.nextInt(3000));
        job.reducers(1 + random.nextInt(3));
        List<String> gnu = new ArrayList<>(List.of("sort", input.toString()));
        for (String flag :
                List.of("numeric-sort", "reverse", "unique", "stable", "ignore-case", "ignore-leading-blanks")) {
            if (random.nextInt(flag.startsWith("ignore") ? 8 : 4) == 0) {
                job.param(flag, "true");
                gnu.add("--" + flag);
            }
        }
        if (random.nextBoolean()) {
            String separator = pick(random, ",", ",", "\t", " ", "\\0", ".");
            job.param("field-separator", separator);
            gnu.add("--field-separator=" + separator);
        }
        for (int keys = random.nextInt(4); keys > 0; keys--) {
            String key = randomPosition(random, 1) + (random.nextInt(3) == 0 ? "" : "," + randomPosition(random, 0));
            job.param("key", key);
            gnu.add("--key=" + key);
        }

        assertThat(new String(job.run().bytes(), ISO_8859_1)).as("%s", gnu).isEqualTo(outputOf(gnu));
    }

    @Test
    void ordersNumbersOfAnyLength() {
        List<String> rising = new ArrayList<>();
        for (int digits : new int[] {20_000, 128, 127, 126, 19}) {
            rising.add(0, "9".repeat(digits));
            rising.add(0, "1" + "0".repeat(digits - 1));
        }
        List<String> all = new ArrayList<>(List.of("-0.5", "0", "0." + "0".repeat(300) + "1"));
        rising.forEach(number -> all.add(0, "-" + number));
        all.addAll(rising);
        String input = String.join("\n", all.stream().sorted().toList());

        assertThat(LocalJob.of(new Sort())
                        .text(input)
                        .param("numeric-sort", "true")
                        .run()
                        .lines())
                .isEqualTo(all);
    }

    @Test
    void partsInNameOrderAreSortedAndEqualKeysShareOne() throws Exception {
        StringBuilder input = new StringBuilder();
        new Random(5).ints(5000, 0, 40).forEach(number -> input.append(number + " " + input.length() + "\n"));
        Path file = Files.writeString(directory.resolve("input"), input);
        Path output = directory.resolve("out");

        LocalJob.of(new Sort())
                .input(file)
                .param("key", "1,1nr")
                .param("unique", "true")
                .reducers(5)
                .splitSize(4000)
                .output(output)
                .run();

        StringBuilder parts = new StringBuilder();
        try (Stream<Path> files = Files.list(output)) {
            for (Path part : files.sorted().toList()) {
                parts.append(Files.readString(part));
            }
        }
        assertThat(parts).hasToString(outputOf(List.of("sort", "-u", "-k1,1nr", file.toString())));
    }

    @ParameterizedTest
    @CsvSource({
        "key, 0, counted from 1",
        "key, 1.0, counted from 1",
        "key, 2g, '''g'' is none of the letters'",
        "key, x, 'such as 2,2n'",
        "field-separator, ab, one character",
        "field-separator, '', one character"
    })
    void refusesWhatItCannotHonour(String option, String value, String message) {
        var failure =
                LocalJob.of(new Sort()).text("a\n").param(option, value).run().failure();

        assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
        assertThat(failure.message()).contains(message);
    }

    private static String randomLines(Random random) {
        StringBuilder lines = new StringBuilder("first");
        for (int line = 0; line < 400; line++) {
            lines.append('\n');
            for (int pieces = random.nextInt(12); pieces > 0; pieces--) {
                lines.append(pick(random, PIECES));
            }
        }
        return lines.toString();
    }

    private static String randomPosition(Random random, int leastByte) {
        return (1 + random.nextInt(3))
                + (random.nextInt(3) == 0 ? "." + (leastByte + random.nextInt(4)) : "")
                + pick(random, "", "", "", "", "", "n", "n", "r", "nr", "b", "f");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String outputOf(List<String> command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C");
        return new String(builder.start().getInputStream().readAllBytes(), ISO_8859_1);
    }
}
