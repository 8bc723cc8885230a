package dev.fanfold.coordinator.dashboard;

import static dev.fanfold.coordinator.dashboard.Visitor.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.storage.LocalFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The pages and downloads of results. {@link DashboardTest} runs them on its cluster. */
abstract class ResultCases {
    private final WatchedCluster cluster;
    private final Visitor user;

    @TempDir
    Path directory;

    ResultCases(WatchedCluster cluster, Visitor user) {
        this.cluster = cluster;
        this.user = user;
    }

    private Path input(String name, String content) throws IOException {
        return Files.writeString(directory.resolve(name), content);
    }

    private JobRequest.Output out(Long partBytes) {
        return new JobRequest.Output(directory.resolve("out").toString(), true, null, null, partBytes);
    }

    /** Takes parameters as {@code name=value}. */
    private String run(String job, Path input, JobRequest.Output output, Integer reducers, String... params)
            throws IOException {
        Map<String, List<String>> named = new HashMap<>();
        for (String param : params) {
            String[] pair = param.split("=", 2);
            named.put(pair[0], List.of(pair[1]));
        }
        String id = cluster.submit(new JobRequest(
                job,
                null,
                named,
                null,
                List.of(new JobRequest.Input(null, input.toString(), null, null)),
                null,
                null,
                null,
                output,
                new JobRequest.Tasks(reducers, null, null),
                null));
        assertThat(cluster.awaitEnd(id).failure()).isNull();
        return id;
    }

    private Document page(String id, String path) throws IOException {
        return user.page("/ui/jobs/" + id + path);
    }

    private byte[] follow(Element link) throws IOException {
        return user.request(link.attr("href")).execute().bodyAsBytes();
    }

    private String csv(Document result) throws IOException {
        return new String(follow(result.expectFirst("#download-csv")), UTF_8);
    }

    private Connection.Response api(String id, String path) throws IOException {
        return user.request("/api/jobs/" + id + path)
                .header("Authorization", "Bearer " + cluster.token)
                .execute();
    }

    private static List<String> rows(Document result) {
        return result.select("#preview tr").stream()
                .map(row -> String.join(
                        "|", row.children().stream().map(Element::wholeText).toList()))
                .toList();
    }

    private static Map<String, String> unzip(byte[] archive) throws IOException {
        Map<String, String> files = new HashMap<>();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                files.put(entry.getName().split("/", 2)[1], new String(zip.readAllBytes(), UTF_8));
            }
        }
        return files;
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet"})
    void aTableInSeveralPartsIsOneTableAndOneCsv(String format) throws IOException {
        Path cities = input("in.csv", "city,=n\nZürich,-1\n=1+1,2\n\"<b>a\n\"\"b\"\";\",3\n+2+3,\n");
        String id = run("sort", cities, out(1L), 2, "by=city", "output-format=" + format);

        Document result = page(id, "/result");

        assertThat(cluster.coordinator().status(id).parts()).isGreaterThan(1);
        assertThat(rows(result)).containsExactly("city|=n", "+2+3|", "<b>a\n\"b\";|3", "=1+1|2", "Zürich|-1");
        assertThat(result.select("#preview p").text()).isEqualTo("This is all of it: 4 rows.");
        assertThat(csv(result)).isEqualTo("\uFEFFcity,'=n\n'+2+3,\n\"<b>a\n\"\"b\"\";\",3\n'=1+1,2\nZürich,-1\n");
    }

    @Test
    void restGivesTheStoredBytesUnlessItIsAskedForTheSpreadsheet() throws IOException {
        String id = run("convert", input("in.csv", "k;v\né;1,5\n=x;2,5\n"), out(1L), null);

        assertThat(api(id, "/result").bodyAsBytes()).asString(UTF_8).isEqualTo("k;v\né;1,5\nk;v\n=x;2,5\n");
        assertThat(api(id, "/result.csv").bodyAsBytes())
                .asString(UTF_8)
                .isEqualTo("\uFEFFk;v\né;\"1,5\"\n'=x;\"2,5\"\n");
    }

    @Test
    void aTableWithoutAHeaderLosesNoRowThatRepeats() throws IOException {
        Document result =
                page(run("convert", input("in.csv", "a,1\na,1\na,1\n"), out(1L), null, "no-header=true"), "/result");

        assertThat(result.select("#preview thead")).isEmpty();
        assertThat(csv(result)).isEqualTo("\uFEFFa,1\na,1\na,1\n");
    }

    @Test
    void partsWithAHeaderAndNoSuffixAreATable() throws IOException {
        String id = run("stream", input("in", "k,v\na,1\nb,2\n"), out(1L), null, "mapper=cat", "one-header=true");

        assertThat(csv(page(id, "/result"))).isEqualTo("\uFEFFk,v\na,1\nb,2\n");
    }

    @Test
    void partitionsComeBackAsColumnsAndJsonLinesBringTheirs() throws IOException {
        Path rows = input("in.jsonl", "{\"c\":\"a/b\",\"x\":1.50}\n{\"c\":\"é\",\"y\":[1,{\"z\":null}]}\n");

        Document result = page(run("convert", rows, out(null), null, "partition-by=c"), "/result");

        assertThat(rows(result)).containsExactly("c|x|y", "a/b|1.50|", "é||[1,{\"z\":null}]");
        assertThat(csv(result)).isEqualTo("\uFEFFc,x,y\na/b,1.50,\né,,\"[1,{\"\"z\"\":null}]\"\n");
    }

    @Test
    void aLongTableWithoutADirectoryIsMarkedAsCutAndDownloadsWhole() throws IOException {
        String table =
                "n,k\n" + IntStream.range(100, 400).mapToObj(n -> n + ",x\n").collect(Collectors.joining());

        Document result = page(run("sort", input("in.csv", table), null, 4, "by=n"), "/result");

        assertThat(rows(result)).hasSize(101).startsWith("n|k", "100|x").endsWith("199|x");
        assertThat(result.select("#preview p").text()).startsWith("This is the start: 100 of 300 rows.");
        assertThat(csv(result)).isEqualTo("\uFEFF" + table);
        assertThat(follow(result.expectFirst("#download"))).asString(UTF_8).isEqualTo(table);
    }

    @Test
    void aReplacedOutputSaysSoAndADeletedOneIsNoLongerOffered() throws IOException {
        String id = replaced(out(null));

        LocalFiles.deleteTree(directory.resolve("out"));

        assertThat(page(id, "").select("#result")).isEmpty();
        for (String path : List.of("", "/result", "/download", "/download/0")) {
            assertThat(page(id, path).select("#problem, #result-gone").text()).contains("out has been deleted");
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_S3", matches = ".+")
    void aReplacedOutputOnS3SaysSo() throws IOException {
        replaced(new JobRequest.Output(System.getenv("FANFOLD_TEST_S3") + UUID.randomUUID(), true, null, null, null));
    }

    /** Returns a job whose output another has replaced at the same size, after it had been looked at. */
    private String replaced(JobRequest.Output output) throws IOException {
        String first = run("convert", input("a.csv", "k,v\na,1\n"), output, null);
        assertThat(rows(page(first, "/result"))).containsExactly("k|v", "a|1");
        assertThat(page(first, "").select("#result")).hasSize(1);
        String second = run("convert", input("b.csv", "k,v\nb,2\n"), output, null);

        Document result = page(first, "/result");
        assertThat(result.select("#changed").text()).contains("has changed");
        assertThat(result.select("#preview, #download, #parts td a")).isEmpty();
        assertThat(page(first, "").select("#result, #result-gone").text()).startsWith("This result has changed");
        for (String path : List.of("/download", "/download/csv", "/download/0")) {
            Document refusal = page(first, path);
            assertThat(status(refusal)).isEqualTo(409);
            assertThat(refusal.select("#problem").text()).contains("has changed");
        }
        assertThat(rows(page(second, "/result"))).containsExactly("k|v", "b|2");
        return first;
    }

    @Test
    void aChangeThatOnlyTheDownloadMeetsGivesAPageAndNoFile() throws IOException {
        String id = run("convert", input("in.csv", "k,v\n" + "a,1\n".repeat(51)), out(1L), null);
        Files.writeString(directory.resolve("out/mr-out-0-0050.csv"), "k,v\nb,2\n");

        Document refusal = page(id, "/download/csv");

        assertThat(refusal.select("#problem").text()).contains("mr-out-0-0050.csv has changed");
        assertThat(refusal.connection().response().header("Content-Disposition"))
                .isNull();
    }

    @Test
    void theFilesOfEachAreListedAndDownloaded() throws IOException {
        Path inputs = Files.createDirectory(directory.resolve("in"));
        input("in/a.bin", "\0\1\2");
        input("in/b.txt", "b\n");
        input("in/é 50%.txt", "é\n");
        String id = run("each", inputs, out(null), null, "command=cp {} {out}/");

        Document result = page(id, "/result");

        assertThat(result.select("#size").text()).startsWith("3 files, 8 bytes");
        assertThat(result.select("#parts tbody th").eachText()).containsExactly("a.bin", "b.txt", "é 50%.txt");
        assertThat(result.select("#preview").text()).contains("a.bin", "binary data");
        assertThat(follow(result.select("#parts td a").last())).asString(UTF_8).isEqualTo("é\n");
        assertThat(unzip(follow(result.expectFirst("#download"))))
                .isEqualTo(Map.of("a.bin", "\0\1\2", "b.txt", "b\n", "é 50%.txt", "é\n"))
                .isEqualTo(unzip(api(id, "/result.zip").bodyAsBytes()));
        JsonNode listed =
                JsonMapper.shared().readTree(api(id, "/files?page=1&size=2").bodyAsBytes());
        assertThat(listed.get("total").asInt()).isEqualTo(3);
        assertThat(listed.at("/items/0/name").asString()).isEqualTo("é 50%.txt");
        assertThat(api(id, "/files/" + listed.at("/items/0/index")).bodyAsBytes())
                .asString(UTF_8)
                .isEqualTo("é\n");
        assertThat(api(id, "/files/3").statusCode()).isEqualTo(404);

        Files.delete(directory.resolve("out/a.bin"));
        Document rest = page(id, "/result?file=1");
        assertThat(rest.select("#changed").text()).contains("a.bin has been deleted");
        assertThat(rest.select("#preview samp").text()).isEqualTo("b");
    }

    @Test
    void textIsPreviewedAcrossPartsAndAReleasedResultIsNotOffered() throws IOException {
        String id = run("sort", input("in", "d\nc\nb\na\n"), null, 3);
        assertThat(page(id, "/result").expectFirst("#preview samp").wholeText()).isEqualTo("a\nb\nc\nd");
        assertThat(api(id, "/result.csv").statusCode()).isEqualTo(409);

        cluster.coordinator().releaseResult(id);

        await().atMost(WatchedCluster.PATIENCE)
                .until(() -> page(id, "").select("#result-gone").text().contains("no longer kept"));
        assertThat(page(id, "").select("#result")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/ui/nope", "/ui/jobs/x/no/such"})
    void anUnknownAddressGetsAPage(String path) throws IOException {
        Document page = user.page(path);

        assertThat(status(page)).isEqualTo(404);
        assertThat(page.select("#problem").text()).contains("no page at this address");
        assertThat(user.request("/ui/assets/page.css").execute().statusCode()).isEqualTo(200);
    }
}
