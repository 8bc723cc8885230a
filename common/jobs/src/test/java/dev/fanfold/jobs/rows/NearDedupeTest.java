package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.scheduler.status.StageStatus;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearDedupeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            The quick brown fox jumps            | the QUICK, brown... fox_jumps!          | true
            The quick brown fox jumps            | The quick brown fox jumped              | false
            café au lait très 5ème               | CAFE\u0301 au lait tre\u0300s 5ÈME      | true
            café au lait très bon                | cafe au lait très bon                   | false
            ｆｕｌｌ width ﬁne text ２           | full width fine text 2                  | true
            one—two “three” four\u00a0five       | one two three four five                 | true
            ΟΔΟΣ один ДВА три Четыре             | οδος Один два три четыре                | true
            今日は晴れ                           | 今 日 は、晴れ。                        | true
            今日は晴れ                           | 今日は晴天                              | false
            한국어 글 은 띄어 쓴다               | \u1112\u1161\u11ab국어 글 은 띄어 쓴다  | true
            यह एक छोटा वाक्य है                  | यह एक छोटी वाक्य है                     | false
            a b c d Supercalifragilistic12345    | a b c d supercalifragilistic12345       | true
            a b c d supercalifragilistic12345    | a b c d supercalifragilistic12346       | false
            C++                                  | C++                                     | true
            C++                                  | C#                                      | false
            What is  DNA?                        | 'what is dna? '                        | true
            !!!                                  | ???                                     | false
            ' '                                  | ' '                                     | false
            """)
    void textsMatchByTheirNormalisedWords(String one, String other, boolean same) {
        assertThat(job("dedupe", "near=0.8")
                        .text(one + "\n" + other + "\n")
                        .run()
                        .lines())
                .hasSize(same ? 1 : 2);
    }

    @Test
    void rowsWithNoTextAreAllKept() {
        String rows = "{\"text\":\"\"}\n{\"text\":\"\"}\n{\"text\":null}\n{}\n{}\n";

        assertThat(job("dedupe", "by=text", "near=0.8").text(rows).run().text()).isEqualTo(rows);
    }

    @Test
    void aChainIsOneClusterAndTheListComparesWithWhatStays() {
        // The third is near the first two, which are not near each other.
        String lines = words(0, 100) + "\n" + words(16, 116) + "\n" + words(8, 108) + "\n" + words(500, 600) + "\n";

        assertThat(job("dedupe", "near=0.75", "ngram=1", "list")
                        .file("a", lines)
                        .run()
                        .lines())
                .containsExactly("id,kept,similarity", "a:2,a:1,0.724", "a:3,a:1,0.851");
        assertThat(job("dedupe", "near=0.75", "ngram=1")
                        .text(lines)
                        .file("against", "r", words(501, 601) + "\n" + words(900, 999))
                        .run()
                        .lines())
                .containsExactly(words(0, 100));
    }

    @Test
    void clustersAgreeWithExactJaccardAtAnySplitAndMemory() {
        Random random = new Random(1);
        List<String> texts = new ArrayList<>();
        while (texts.size() < 900) {
            List<String> words = new ArrayList<>();
            if (!texts.isEmpty() && random.nextInt(3) > 0) {
                words.addAll(List.of(texts.get(random.nextInt(texts.size())).split(" ", -1)));
                for (int edits = random.nextInt(2 + words.size() / 20); edits > 0; edits--) {
                    words.set(random.nextInt(words.size()), "e" + random.nextInt());
                }
            } else {
                random.ints(texts.size() % 150 == 0 ? 6000 : 5 + random.nextInt(500), 0, 3000)
                        .forEach(word -> words.add("w" + word));
            }
            texts.add(String.join(" ", words).replace("-", ""));
        }
        String input = String.join("\n", texts);
        List<String> listed =
                job("dedupe", "near=0.8", "list").file("a", input).run().lines();
        int[] kept = IntStream.range(0, texts.size()).toArray();
        List<Set<String>> runs = texts.stream().map(NearDedupeTest::runsOf).toList();
        for (String row : listed.subList(1, listed.size())) {
            String[] cells = row.replace("a:", "").split(",", -1);
            int dropped = Integer.parseInt(cells[0]) - 1;
            kept[dropped] = Integer.parseInt(cells[1]) - 1;
            assertThat(kept[dropped]).isLessThan(dropped);
            assertThat(Double.parseDouble(cells[2]))
                    .isCloseTo(jaccard(runs.get(dropped), runs.get(kept[dropped])), offset(0.11));
        }

        int closePairs = 0;
        double[] nearest = new double[texts.size()];
        for (int i = 0; i < texts.size(); i++) {
            for (int j = 0; j < i; j++) {
                int sizes = Math.abs(runs.get(i).size() - runs.get(j).size());
                double similarity = sizes > 3 ? 0 : jaccard(runs.get(i), runs.get(j));
                nearest[i] = Math.max(nearest[i], similarity);
                nearest[j] = Math.max(nearest[j], similarity);
                if (similarity >= 0.9) {
                    closePairs++;
                    assertThat(kept[i]).as("%d and %d at %f", i, j, similarity).isEqualTo(kept[j]);
                }
            }
        }
        assertThat(closePairs).isGreaterThan(100);
        assertThat(IntStream.range(0, kept.length).filter(i -> kept[i] != i && nearest[i] < 0.7))
                .isEmpty();
        assertThat(job("dedupe", "near=0.8", "list")
                        .file("a", input)
                        .splitSize(70_000)
                        .reducers(3)
                        .memory(1 << 18)
                        .run()
                        .lines())
                .isEqualTo(listed);
        assertThat(job("dedupe", "near=0.8")
                        .text(input)
                        .splitSize(90_000)
                        .reducers(2)
                        .memory(1 << 18)
                        .run()
                        .lines())
                .isEqualTo(IntStream.range(0, kept.length)
                        .filter(i -> kept[i] == i)
                        .mapToObj(texts::get)
                        .toList());
    }

    @Test
    void copiesOfOnePageAndClustersBeyondMemoryLoseAllButTheirFirst() {
        Random random = new Random(2);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 40_000; i++) {
            int page = i % 2 == 0 ? 0 : random.nextInt(9000);
            lines.add(words(10 * page, 10 * page + 7));
        }

        LocalJob.Result result = job("dedupe", "near=0.9")
                .text(String.join("\n", lines))
                .splitSize(300_000)
                .threads(1)
                .memory(1 << 18)
                .run();

        assertThat(result.lines()).isEqualTo(List.copyOf(new LinkedHashSet<>(lines)));
        assertThat(result.status().stages())
                .map(StageStatus::name)
                .containsExactly("plan", "sketch", "find candidates", "fetch to check", "check", "cluster", "write");
    }

    private static String words(int from, int to) {
        return IntStream.range(from, to).mapToObj(word -> "w" + word).collect(Collectors.joining(" "));
    }

    private static Set<String> runsOf(String text) {
        List<String> words = List.of(text.split(" ", -1));
        return IntStream.rangeClosed(5, words.size())
                .mapToObj(end -> String.join(" ", words.subList(end - 5, end)))
                .collect(Collectors.toSet());
    }

    private static double jaccard(Set<String> one, Set<String> other) {
        double shared = (double) one.stream().filter(other::contains).count();
        return shared / (one.size() + other.size() - shared);
    }
}
