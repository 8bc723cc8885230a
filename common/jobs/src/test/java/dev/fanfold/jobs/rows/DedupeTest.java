package dev.fanfold.jobs.rows;

import static dev.fanfold.jobs.rows.Runs.failure;
import static dev.fanfold.jobs.rows.Runs.job;
import static dev.fanfold.jobs.rows.Runs.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.fanfold.runtime.local.LocalJob;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DedupeTest {
    @TempDir
    Path directory;

    @Test
    void linesAreTheFirstOfTheirEqualsAtAnySplitAndMemory() {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            int distinct = 1 + random.nextInt(1 << random.nextInt(16));
            List<String> reference = random.ints(seed % 2 * 50L, 0, distinct)
                    .mapToObj(n -> "u" + n)
                    .toList();
            List<String> lines = random.ints(random.nextInt(30_000), 0, distinct)
                    .mapToObj(n -> n % 97 == 96 ? "" : "u" + n)
                    .toList();
            LocalJob job = job("dedupe")
                    .splitSize(2000 + random.nextInt(100_000))
                    .memory(1 << (17 + random.nextInt(8)))
                    .threads(2)
                    .reducers(1 + random.nextInt(4));
            int cut = random.nextInt(lines.size() + 1);
            job.text(joined(lines.subList(0, cut))).text(joined(lines.subList(cut, lines.size())));
            if (!reference.isEmpty()) {
                job.file("against", "seen.txt", joined(reference));
            }
            Set<String> expected = new LinkedHashSet<>(lines);
            reference.forEach(expected::remove);

            assertThat(job.run().text()).as("seed %d", seed).isEqualTo(joined(expected));
        }
    }

    @Test
    void aLineKeepsItsBytesAndItsEndDoesNotCount() {
        byte[] latin = "café\r\ncafè\ncafé\n\nx\ry\n\ncafè".getBytes(ISO_8859_1);

        assertThat(job("dedupe").file("a.log", latin).run().bytes())
                .isEqualTo("café\r\ncafè\n\nx\ry\n".getBytes(ISO_8859_1));
        assertThat(text(() -> job("dedupe").text("\uFEFFone,1\rtwo\rone,1\rthree\rtwo")))
                .isEqualTo("one,1\ntwo\nthree\n");
        assertThat(failure(job("dedupe", "near=0.8").file("a.log", latin))).contains("line 1", "--encoding");
        assertThat(job("dedupe").text("").run().text()).isEmpty();
    }

    @Test
    void theSummaryCountsRecordsAndBytes() {
        String rows = "{\"t\":\"a\", \"n\":1}\n{\"t\":\"\\u0061\"}\n{\"n\":2}\n{\"t\":null}\n{\"t\":\"\"}\n";
        for (String list : List.of("list=false", "list")) {
            assertThat(job("dedupe", "by=t", list).text(rows).run().status().counters())
                    .contains(
                            entry("records kept", 3L),
                            entry("records dropped", 2L),
                            entry("bytes kept", 34L),
                            entry("bytes dropped", 26L));
        }
        LocalJob.Result result = job("dedupe", "by=t").text(rows).run();

        assertThat(result.text()).isEqualTo("{\"t\":\"a\", \"n\":1}\n{\"n\":2}\n{\"t\":\"\"}\n");
        assertThat(result.status().counters().toString()).contains("no value in --by=1");
    }

    @Test
    void wholeRowsAreEqualByTheirValuesAndOnlySo() {
        assertThat(text(() -> job("dedupe")
                        .file("a.csv", "a,b\nx,yz\nxy,z\n\"x\",yz\n,x\nx,\n")
                        .file("b.csv", "B;A\r\nz;xy\r\n1;2\r\n")))
                .isEqualTo("a,b\nx,yz\nxy,z\n,x\nx,\n2,1\n");
        assertThat(job("dedupe").file("a.jsonl", """
                {"a":1,"b":"x"}
                {"b": "x", "a": 1, "c": null}
                {"a":"1","b":"x"}
                {"a":1,"c":"x"}
                """).run().lines())
                .containsExactly("{\"a\":1,\"b\":\"x\"}", "{\"a\":\"1\",\"b\":\"x\"}", "{\"a\":1,\"c\":\"x\"}");
        assertThat(job("dedupe", "by=a,b")
                        .text("a,b,n\nx,yz,1\nxy,z,2\nx,yz,3\n")
                        .run()
                        .text())
                .isEqualTo("a,b,n\nx,yz,1\nxy,z,2\n");
    }

    @Test
    void rowsAreThoseThatDuckDbKeepsInEveryFormat() throws Exception {
        try (Duck duck = new Duck()) {
            for (int seed = 0; seed < 8; seed++) {
                Random random = new Random(seed);
                int rows = 50 + random.nextInt(3000);
                duck.createRandom("t", random, rows);
                Path input = duck.save("t", rows, random, directory.resolve("in" + seed));
                String format = Duck.FORMATS.get(seed % 4);
                Path out = directory.resolve("out" + seed);

                job("dedupe", "by=lower(k),note", "where=n>=0", "output-format=" + format)
                        .input(input)
                        .splitSize(3000 + random.nextInt(50_000))
                        .output(out)
                        .run()
                        .bytes();

                assertThat(duck.read(out, format, Duck.COLUMNS))
                        .as("seed %d", seed)
                        .isEqualTo(
                                duck.rows(
                                        "FROM t WHERE id IN (SELECT min(id) FROM t WHERE n >= 0 GROUP BY lower(k), note) ORDER BY id"));
            }
        }
    }

    @Test
    void aReferenceMayBeATableOrAListAndHaveOtherColumns() {
        String rows = "id,url\n1,a\n2,b\n3,c\n4,b\n";

        assertThat(job("dedupe", "by=url")
                        .text(rows)
                        .file("against", "blocked.txt", "c\r\nz\r\n")
                        .file("against", "more", "{\"url\":\"a\"}\n")
                        .run()
                        .text())
                .isEqualTo("id,url\n2,b\n");
        assertThat(job("dedupe", "against-by=u")
                        .text("a\nb\n")
                        .file("against", "r.csv", "n,u\n1,a\n")
                        .run()
                        .text())
                .isEqualTo("b\n");
        assertThat(job("dedupe", "by=url", "list", "id=id")
                        .text(rows)
                        .file("against", "blocked.txt", "z\nc\n")
                        .file("against", "r.jsonl", "{\"id\":9,\"url\":\"a\"}\n")
                        .run()
                        .text())
                .isEqualTo("id,kept,similarity\n1,9,1.0\n3,blocked.txt:2,1.0\n4,2,1.0\n");
        assertThat(failure(job("dedupe", "by=url").text(rows).file("against", "r.csv", "n,u\n1,a\n")))
                .contains("r.csv", "'url'");
        assertThat(failure(job("dedupe").text("a\n").file("against", "r.csv", "n,u\n1,a\n")))
                .contains("--against-by");
        assertThat(failure(job("dedupe").file("a.csv", rows).file("against", "r.txt", "a\n")))
                .contains("--by");
    }

    @Test
    void theListGivesTrueLinesWhereverAFileIsCut() throws Exception {
        assertThat(text(() -> job("dedupe", "by=t", "list")
                        .file("a.csv", "t,n\r\n\"x\r\ny\",1\r\n\r\nz,2\r\nz,3\r\n")
                        .file("b.jsonl", "\n{\"t\":\"z\"}\n")))
                .isEqualTo("id,kept,similarity\na.csv:6,a.csv:5,1.0\nb.jsonl:2,a.csv:5,1.0\n");

        Path large = directory.resolve("large");
        try (Writer out = Files.newBufferedWriter(large)) {
            for (int line = 1; line <= 40_000; line++) {
                out.write((line % 13_000 == 0 ? 7 : line) + "x".repeat(900) + "\n");
            }
        }

        assertThat(job("dedupe", "list").input(large).splitSize(7_000_000).run().lines())
                .containsExactly(
                        "id,kept,similarity",
                        large + ":13000," + large + ":7,1.0",
                        large + ":26000," + large + ":7,1.0",
                        large + ":39000," + large + ":7,1.0");
    }

    @Test
    void aBadRowIsReportedOnceAndShiftsNoOther() {
        LocalJob.Result result = job("dedupe", "by=t", "select=t")
                .text("{\"t\":\"a\"}\n{\"t\":\"\\ud800\"}\n{oops\n{\"t\":\"b\"}\n{\"t\":\"a\"}\n{\"t\":\"c\"}\n")
                .maxBadRecords(2)
                .run();

        assertThat(result.lines()).containsExactly("{\"t\":\"a\"}", "{\"t\":\"b\"}", "{\"t\":\"c\"}");
        assertThat(result.status().skipped()).hasSize(2);
    }

    @Test
    void halfOfASurrogatePairIsComparedAndCopied() {
        String cut = "{\"t\":\"one two three four five \\ud83d\"}\n";
        String other = cut.replace("d83d", "d83e");

        assertThat(job("dedupe", "by=t").text(cut + other + cut).run().text()).isEqualTo(cut + other);
        assertThat(job("dedupe", "by=t", "near=0.8").text(cut + other).run().text())
                .isEqualTo(cut);
        assertThat(failure(job("dedupe", "by=t", "output-format=csv").text(cut)))
                .contains("surrogate");
    }

    @Test
    void nestedValuesAreEqualHoweverTheyAreWritten() {
        String first = "{\"m\":[{\"role\":\"user\",\"content\":\"café au lait, très chaud\"}]}\n";
        String copy =
                "{\"m\": [{\"content\": \"caf\\u00e9 au lait, très chaud\", \"name\": null, \"role\": \"user\"}]}\n";
        String others =
                "{\"m\":[\"\\ud800\"]}\n{\"m\":[\"\\ud801\"]}\n{\"m\":[\"?\"]}\n{\"m\":[1]}\n{\"m\":[\"1\"]}\n{\"m\":[[1]]}\n";
        Path parquet = directory.resolve("parquet");
        job("convert", "output-format=parquet").text(copy).output(parquet).run().bytes();

        assertThat(job("dedupe").text(first + copy + others).run().text()).isEqualTo(first + others);
        assertThat(job("dedupe", "by=m", "near=0.9").text(first + copy).run().text())
                .isEqualTo(first);
        assertThat(job("dedupe", "by=m")
                        .text(first + others)
                        .input("against", parquet)
                        .run()
                        .text())
                .isEqualTo(others);
    }

    @Test
    void eachColumnOfAReferenceIsATextOfItsOwnAndTheSummaryCountsItsMatches() {
        LocalJob.Result result = job("dedupe", "by=text", "against-by=question,answer,prompt")
                .text("{\"text\":\"q\"}\n{\"text\":\"a\"}\n{\"text\":\"p\"}\n{\"text\":\"z\"}\n{}\n")
                .file("against", "q.jsonl", "{\"question\":\"q\",\"answer\":\"a\"}\n{\"question\":\"r\"}\n")
                .file("against", "p.csv", "prompt,n\np,1\n")
                .run();

        assertThat(result.text()).isEqualTo("{\"text\":\"z\"}\n{}\n");
        assertThat(result.status().counters())
                .contains(entry("records in --against", 3L), entry("records dropped for --against", 3L));
        for (String reference : List.of("{\"question\":\"q\"}\n", "question,n\nq,1\n")) {
            assertThat(failure(job("dedupe", "by=text", "sparse")
                            .text("text,n\nq,1\n")
                            .file("against", "q", reference)))
                    .contains("--against-by")
                    .doesNotContain("--sparse");
        }
        assertThat(failure(job("dedupe", "by=text", "against-by=question,answer")
                        .text("{\"text\":\"q\"}\n")
                        .file("against", "p.jsonl", "{\"prompt\":\"q\"}\n")))
                .contains("no row has any of the fields 'question', 'answer'");
    }

    @Test
    void aFileIsNeverTakenForCsvUnlessItsNameOrAnOptionSaysSo() {
        LocalJob.Result lines = job("dedupe", "by=lower(line)", "output-format=jsonl")
                .file("mr-out-0", "Hi, you\nYes, me\nyes, ME\n")
                .run();

        assertThat(lines.text()).isEqualTo("{\"line\":\"Hi, you\"}\n{\"line\":\"Yes, me\"}\n");
        assertThat(lines.status().counters().toString()).contains("look like CSV");
        assertThat(failure(job("dedupe")
                        .file("a.tsv", "Hello\tHallo\nBye\tTschüss\n")
                        .file("b.tsv", "Yes\tJa\nNo\tNein\n")))
                .contains("b.tsv", "--no-header");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(failure(job("dedupe").file("a.jsonl", "{\"t\":1}\n").file("README.md", "Read me\n")))
                .contains("README.md", "a.jsonl", "--lines");
        assertThat(failure(job("dedupe", "near=0.8").file("a.jsonl", "{\"t\":1}\n")))
                .contains("--by text");
        assertThat(failure(job("dedupe", "near=80").text("a\n"))).contains("0.1 to 1");
        assertThat(failure(job("dedupe", "id=id").text("a\n"))).contains("--list");
        assertThat(failure(job("dedupe", "ngram=3").text("a\n"))).contains("--near");
        assertThat(failure(job("dedupe", "lines", "by=text").text("a\n"))).contains("only column is 'line'");
    }

    private static String joined(Collection<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
