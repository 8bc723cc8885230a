package dev.fanfold.jobs.words;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Text;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The word jobs and plain sort against sequential programs, and the awkward forms of text. */
class WordJobsTest {
    private static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");
    private static final Comparator<String> BYTE_ORDER = Comparator.comparing(Text::of);
    private static final String[] PIECES = {
        "a", "b", "The", " ", " ", "\n", "\r\n", "-", "é", "\u0301", "ж", "語", "…", "𐐀", "sixteenlettersss"
    };

    @TempDir
    Path directory;

    @RepeatedTest(25)
    void giveTheSequentialResultAtAnySplitSizeAndBudget(RepetitionInfo repetition) throws IOException {
        Random random = new Random(repetition.getCurrentRepetition());
        Map<String, Integer> counts = new TreeMap<>(BYTE_ORDER);
        Map<String, Set<String>> holders = new TreeMap<>(BYTE_ORDER);
        List<String> lines = new ArrayList<>();
        int longest = 1 << random.nextInt(17);
        for (int i = random.nextInt(5); i >= 0; i--) {
            String text = random.ints(random.nextInt(longest), 0, PIECES.length)
                    .mapToObj(piece -> PIECES[piece])
                    .collect(Collectors.joining());
            Path file = Files.writeString(directory.resolve("f" + i), text);
            WORD.matcher(text).results().map(MatchResult::group).forEach(word -> {
                counts.merge(word, 1, Integer::sum);
                holders.computeIfAbsent(word, unused -> new TreeSet<>()).add(file.toString());
            });
            Pattern.compile("[^\n]*\n|[^\n]+")
                    .matcher(text)
                    .results()
                    .forEach(line -> lines.add(line.group().replace("\n", "")));
        }
        Function<String, String> run = job -> LocalJob.of(job)
                .input(directory)
                .splitSize(1 + longest / 16 + random.nextInt(longest))
                .memory(32_768L << random.nextInt(8))
                .threads(1 + random.nextInt(3))
                .reducers(1 + random.nextInt(5))
                .run()
                .text();

        assertThat(run.apply("wordcount"))
                .isEqualTo(join(counts.entrySet().stream().map(word -> word.getKey() + " " + word.getValue())));
        assertThat(run.apply("index"))
                .isEqualTo(join(holders.entrySet().stream()
                        .map(word -> word.getKey() + " " + word.getValue().size() + " "
                                + String.join(",", word.getValue()))));
        assertThat(run.apply("sort")).isEqualTo(join(lines.stream().sorted(BYTE_ORDER)));
    }

    @Test
    void aLetterAcrossAnySplitEdgeStaysIntact() {
        for (int size = 1; size < 12; size++) {
            assertThat(LocalJob.of("wordcount")
                            .text("жé…語e\u0301 𐐀")
                            .splitSize(size)
                            .run()
                            .lines())
                    .containsExactly("жé 1", "語e\u0301 1", "𐐀 1");
        }
    }

    @Test
    void wordsNeedNoLines() {
        ReadOptions shortRecords = new ReadOptions(false, false, "UTF-8", 0, 1000);
        String line = "語…".repeat(100_000);

        assertThat(LocalJob.of("wordcount")
                        .text(line)
                        .read(shortRecords)
                        .splitSize(99_999)
                        .run()
                        .lines())
                .containsExactly("語 100000");
        assertThat(LocalJob.of("sort")
                        .file("long.txt", "a\n" + line)
                        .read(shortRecords)
                        .run()
                        .failure()
                        .message())
                .contains("long.txt, line 2 (byte 2)", "1000 bytes", "--max-record-size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkNamesTheEncodingAndIsNotContent(String encoding) throws IOException {
        byte[] marked = "\uFEFFb é\na\n".getBytes(encoding);
        for (byte[] stored : List.of(marked, gzip(marked))) {
            assertThat(LocalJob.of("wordcount")
                            .file("f", stored)
                            .splitSize(2)
                            .run()
                            .lines())
                    .containsExactly("a 1", "b 1", "é 1");
            assertThat(LocalJob.of("sort").file("f", stored).splitSize(2).run().lines())
                    .containsExactly("a", "b é");
        }
    }

    @Test
    void latin1PassesThroughSortAndStopsWordcountUntilItIsNamed() {
        byte[] text = "tea\ncafé au lait\n".getBytes(ISO_8859_1);
        ReadOptions latin1 = new ReadOptions(false, false, "ISO-8859-1", 0, 1000);

        assertThat(LocalJob.of("sort").file("menu", text).run().bytes())
                .isEqualTo("café au lait\ntea\n".getBytes(ISO_8859_1));
        assertThat(LocalJob.of("wordcount").file("menu", text).run().failure().message())
                .contains("menu, line 2 (byte 7)", "0xE9", "--encoding");
        assertThat(LocalJob.of("wordcount")
                        .file("menu", text)
                        .read(latin1)
                        .run()
                        .lines())
                .contains("café 1");
        assertThat(LocalJob.of("wordcount")
                        .file("menu", text)
                        .maxBadRecords(1)
                        .splitSize(3)
                        .run()
                        .lines())
                .containsExactly("au 1", "lait 1", "tea 1");
    }

    @Test
    void everyGzipMemberIsReadAndACutOneFailsByName() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip("one\n".getBytes(UTF_8)));
        members.write(gzip("two\n".getBytes(UTF_8)));
        byte[] cut = Arrays.copyOf(members.toByteArray(), members.size() - 6);

        assertThat(LocalJob.of("wordcount")
                        .file("a.gz", members.toByteArray())
                        .run()
                        .lines())
                .containsExactly("one 1", "two 1");
        assertThat(LocalJob.of("wordcount").file("a.gz", cut).run().failure().message())
                .contains("a.gz");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wordcount", "index", "sort"})
    void emptyInputGivesAnEmptyResult(String job) {
        assertThat(LocalJob.of(job).text("").run().text()).isEmpty();
        assertThat(LocalJob.of(job).input(directory).reducers(3).run().text()).isEmpty();
    }

    @Test
    void smallFilesArePackedAndEachWordKnowsItsFile() throws IOException {
        for (int i = 0; i < 2000; i++) {
            Files.writeString(directory.resolve("f" + i), i == 1234 ? "rare\n" : "common\n");
        }
        LocalJob.Result result =
                LocalJob.of("index").input(directory).threads(2).run();

        assertThat(result.lines().get(0))
                .isEqualTo(IntStream.range(0, 2000)
                        .filter(i -> i != 1234)
                        .mapToObj(i -> directory.resolve("f" + i).toString())
                        .sorted()
                        .collect(Collectors.joining(",", "common 1999 ", "")));
        assertThat(result.lines().get(1)).isEqualTo("rare 1 " + directory.resolve("f1234"));
        assertThat(result.status().stages().get(1).tasks()).isLessThan(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wordcount", "sort"})
    void partsDependOnTheReducersAlone(String job) throws IOException {
        Random random = new Random(5);
        String text = join(random.ints(20_000, 0, Integer.MAX_VALUE).mapToObj(number -> Integer.toString(number, 36)));
        LocalJob.of(job)
                .text(text)
                .reducers(4)
                .threads(1)
                .output(directory.resolve("one"))
                .run()
                .text();
        LocalJob.of(job)
                .text(text)
                .reducers(4)
                .threads(3)
                .splitSize(9_001)
                .output(directory.resolve("other"))
                .run()
                .text();

        for (int part = 0; part < 4; part++) {
            Path file = directory.resolve("one/mr-out-" + part);
            assertThat(file).hasSameBinaryContentAs(directory.resolve("other/mr-out-" + part));
            assertThat(Files.readAllLines(file).size()).as("a fair share").isGreaterThan(2_500);
        }
    }

    private static String join(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining());
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(stored)) {
            out.write(plain);
        }
        return stored.toByteArray();
    }
}
