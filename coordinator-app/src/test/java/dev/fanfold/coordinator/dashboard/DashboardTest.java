package dev.fanfold.coordinator.dashboard;

import static dev.fanfold.coordinator.dashboard.Visitor.send;
import static dev.fanfold.coordinator.dashboard.Visitor.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.page.chart.History;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.net.HttpCookie;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages over HTTP, without a browser. */
class DashboardTest {
    private static final String MARKUP = "<i>\"'&amp;[[${7*7}]]";

    @TempDir
    static Path directory;

    private static WatchedCluster cluster;
    private static Visitor user;
    private static Path words;

    @BeforeAll
    static void start() throws IOException {
        cluster = new WatchedCluster(directory);
        user = Visitor.signedIn(cluster);
        words = Files.writeString(directory.resolve("words"), "b a\nb\n");
        Files.writeString(directory.resolve("rows.csv"), "k,v\nx,1\nx,2\n");
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    private static String idOf(Document jobPage) {
        assertThat(jobPage.location()).as(jobPage.text()).contains("/ui/jobs/");
        return jobPage.location().replaceAll(".*/|\\?.*", "");
    }

    private static Document endedPage(String id) {
        cluster.awaitEnd(id);
        return await().atMost(WatchedCluster.PATIENCE)
                .until(
                        () -> user.page("/ui/jobs/" + id),
                        page -> page.select("[data-live=true]").isEmpty());
    }

    @Nested
    class Mending extends MendingCases {
        Mending() throws IOException {
            super(cluster, user, directory);
        }
    }

    @Nested
    class Results extends ResultCases {
        Results() {
            super(cluster, user);
        }
    }

    @Nested
    class Access {
        @ParameterizedTest
        @ValueSource(
                strings = {
                    "/",
                    "/ui/jobs",
                    "/ui/workers",
                    "/ui/submit",
                    "/ui/jobs/x",
                    "/ui/jobs/x/download",
                    "/ui/unknown"
                })
        void aStrangerGetsTheSignInPageAndNoSession(String path) throws IOException {
            Document page = new Visitor(cluster).page(path);

            assertThat(page.title()).startsWith("Sign in");
            assertThat(page.connection().cookieStore().getCookies()).isEmpty();
        }

        @Test
        void aWrongTokenIsRefusedAndTheRightOneLeadsToThePageThatWasAskedFor() throws IOException {
            Document refused =
                    send(new Visitor(cluster).page("/ui/jobs?state=FAILED"), "form", Map.of("token", "guess"));
            assertThat(refused.select("[role=alert]").text()).contains("not this coordinator's token");

            Document admitted = send(refused, "form", Map.of("token", " " + cluster.token + " "));
            assertThat(admitted.location()).endsWith("/ui/jobs?state=FAILED");
        }

        @ParameterizedTest
        @ValueSource(
                strings = {"//elsewhere.invalid/ui/", "https://elsewhere.invalid/ui/", "/ui/../api/jobs", "/ui/\r\nX: y"
                })
        void signingInLeadsOnlyToTheDashboardAndSetsAGuardedCookie(String next) throws IOException {
            Connection.Response response = new Visitor(cluster)
                    .request("/ui/sign-in")
                    .data("token", cluster.token, "next", next)
                    .method(Connection.Method.POST)
                    .followRedirects(false)
                    .execute();

            assertThat(response.header("Location")).isEqualTo("/ui/jobs");
            assertThat(response.header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax", "Path=/ui");
        }

        @Test
        void aFormDoesNothingWithoutTheSessionAndItsSecret() throws IOException {
            Map<String, String> entries = Map.of("job", "wordcount", "inputs", words.toString(), "name", "forged");

            assertThat(status(user.request("/ui/submit").data(entries).post())).isEqualTo(403);
            assertThat(status(user.request("/ui/jobs/x/cancel").post())).isEqualTo(403);
            assertThat(status(user.request("/ui/jobs/x/retry").post())).isEqualTo(403);
            assertThat(new Visitor(cluster)
                            .request("/ui/submit")
                            .data(entries)
                            .post()
                            .title())
                    .startsWith("Sign in");
            assertThat(cluster.coordinator().jobs(null, 0, 1000).items())
                    .extracting(JobStatus::name)
                    .doesNotContain("forged");
        }

        @Test
        void theSessionDoesNotOpenTheApi() throws IOException {
            HttpCookie session = user.request("/").cookieStore().getCookies().get(0);

            assertThat(user.request("/api/jobs")
                            .cookie(session.getName(), session.getValue())
                            .execute()
                            .statusCode())
                    .isEqualTo(401);
        }

        @Test
        void signingOutEndsTheSession() throws IOException {
            Visitor leaving = Visitor.signedIn(cluster);

            send(leaving.page("/ui/jobs"), "header form", Map.of());

            assertThat(leaving.page("/ui/jobs").title()).startsWith("Sign in");
        }
    }

    static Stream<Arguments> builtInJobs() {
        return Stream.of(
                Arguments.of("wordcount", "words", Map.of(), "a 1\nb 2"),
                Arguments.of("index", "words", Map.of(), "a 1 " + words + "\nb 1 " + words),
                Arguments.of(
                        "sort",
                        "rows.csv",
                        Map.of("key", "2,2", "field-separator", ",", "reverse", "on"),
                        "k,v\nx,2\nx,1"),
                Arguments.of(
                        "grep", "words", Map.of("regexp", "A\r\nz", "ignore-case", "on", "invert-match", "on"), "b"),
                Arguments.of(
                        "groupby",
                        "rows.csv",
                        Map.of("by", "k", "sum", "v", "count", "on", "output-format", "tsv"),
                        "k\tcount\tsum_v\nx\t2\t3"),
                Arguments.of("stream", "words", Map.of("mapper", "tr ' ' '\\n'", "reducer", "uniq"), "a\nb"),
                Arguments.of("each", "words", Map.of("command", "head -n 1 {}"), "b a"),
                Arguments.of(
                        "checksum",
                        "words",
                        Map.of("algorithm", "sha1", "root", directory.toString()),
                        "6d906149a4ac06d411103687ffc60a70414202fc  words"));
    }

    @ParameterizedTest
    @MethodSource("builtInJobs")
    void submitsPreviewsAndDownloads(String job, String input, Map<String, String> options, String expected)
            throws IOException {
        Map<String, String> entries = new HashMap<>(options);
        entries.put("inputs", directory.resolve(input).toString());
        entries.put("reducers", "1");

        String id = idOf(send(user.page("/ui/submit?job=" + job), "#submit", entries));

        Document page = endedPage(id);
        assertThat(page.select("#failure").text()).isEmpty();
        Document result = user.page(page.expectFirst("#result").attr("href"));
        assertThat(result.select("#preview samp, #preview table").text()).isEqualToNormalizingWhitespace(expected);
        Connection.Response download =
                user.request(result.expectFirst("#download").attr("href")).execute();
        assertThat(download.body()).isEqualTo(expected + "\n");
        assertThat(download.header("Content-Disposition")).startsWith("attachment");
    }

    @Test
    void theFormHasOneFieldForEveryOptionAndFoldsTheRareOnesAway() throws IOException {
        for (JobDescription job : InstalledJobs.all()) {
            Document page = user.page("/ui/submit?job=" + job.name());
            for (Option<?> option : job.options()) {
                String field = " [name=" + option.name() + "]";
                boolean usual = job.ownOptions().contains(option) && !option.is(Option.Trait.RARE);
                int expected = option.is(Option.Trait.INTERNAL) ? 0 : 1;

                assertThat(page.select("#submit" + field)).as(field).hasSize(expected);
                assertThat(page.select("details:not([open])" + field)).as(field).hasSize(usual ? 0 : expected);
            }
        }
    }

    @Test
    void aWrongOptionIsNamedAndUnfolded() throws IOException {
        Map<String, String> entries = Map.of("inputs", words.toString(), "command", "cat", "ok-exit", "300");

        Document again = send(user.page("/ui/submit?job=each"), "#submit", entries);

        assertThat(again.select("[role=alert]").text()).contains("“Ok exit”: '300'");
        assertThat(again.select("details[open] [name=ok-exit]").text()).isEqualTo("300");
    }

    @Test
    void aFormSentTwiceIsOneJobUnlessItWasChanged() throws IOException {
        Document form = user.page("/ui/submit");
        Map<String, String> entries = Map.of("inputs", words.toString());

        String first = idOf(send(form, "#submit", entries));

        assertThat(idOf(send(form, "#submit", entries))).isEqualTo(first);
        assertThat(idOf(send(form, "#submit", Map.of("reducers", "2")))).isNotEqualTo(first);
    }

    @Test
    void aUsedNameLeadsToTheEarlierJobAndSaysSo() throws IOException {
        Map<String, String> entries = Map.of("inputs", words.toString(), "name", "used");
        Document first = send(user.page("/ui/submit"), "#submit", entries);

        Document second = send(user.page("/ui/submit"), "#submit", entries);

        assertThat(first.select("#earlier")).isEmpty();
        assertThat(idOf(second)).isEqualTo(idOf(first));
        assertThat(second.select("#earlier").text()).contains("Nothing new was started", "submitted on 20");
    }

    @Test
    void aRefusedFormSaysWhyAndKeepsItsEntries() throws IOException {
        Map<String, String> entries =
                Map.of("inputs", "/" + MARKUP, "regexp", MARKUP, "output", directory.toString(), "ignore-case", "on");

        Document again = send(user.page("/ui/submit?job=grep"), "#submit", entries);

        assertThat(again.select("[role=alert]").text()).contains(directory.toString());
        assertThat(again.expectForm("#submit").formData())
                .extracting(entry -> Map.entry(entry.key(), entry.value()))
                .containsAll(entries.entrySet());
    }

    @Test
    void aFailureShowsItsCauseAndLogFirstAndAllOfItStaysText() throws IOException {
        Path input = Files.writeString(directory.resolve(MARKUP), MARKUP + "\n");
        Map<String, List<String>> params = Map.of("mapper", List.of("cat >&2; exit 7"), "env", List.of("KEY=hunter2"));

        Document page = endedPage(cluster.submit("stream", MARKUP, params, input));

        assertThat(page.expectFirst("main > section").id()).isEqualTo("failure");
        assertThat(page.select("#failure > pre").text()).contains("status 7", input.toString());
        assertThat(page.select("#failure > pre").text()).contains("standard error:\n    " + MARKUP);
        assertThat(page.select("#log")).isEmpty();
        assertThat(page.expectFirst("main").hasAttr("data-live")).isTrue();
        assertThat(page.select("#timeline .row .bar.failed.retry")).hasSize(3);
        assertThat(page.select("#request").text()).contains("KEY=").doesNotContain("hunter2");
        assertThat(page.select("h1").text()).isEqualTo(MARKUP);
        Document task = user.page(page.expectFirst("#failure a").attr("href"));
        assertThat(task.select("[aria-label=Log]")).hasSize(4);
        for (Document shown : List.of(
                page, task, user.page("/ui/jobs?state=FAILED"), user.page("/ui/jobs/" + idOf(page) + "/attempts"))) {
            assertThat(shown.text()).contains(MARKUP);
            assertThat(shown.select("i, b")).isEmpty();
            assertThat(shown.connection().response().header("Content-Security-Policy"))
                    .startsWith("default-src 'none'");
        }
    }

    @Test
    void listsWorkersWithTheirSlots() throws IOException {
        assertThat(user.page("/ui/workers").select("#workers tbody tr").text())
                .startsWith(WatchedCluster.WORKER)
                .contains("/ 2");
    }

    @Test
    void everyPageCountsTheTasksThatWaitAlike() throws IOException {
        Path files = Files.createDirectory(directory.resolve("twenty-two"));
        for (int file = 0; file < 22; file++) {
            Files.writeString(files.resolve("f" + file), "x");
        }
        String id = cluster.submit("each", null, Map.of("command", List.of("sleep 600")), files);

        await().atMost(WatchedCluster.PATIENCE).untilAsserted(() -> {
            assertThat(user.page("/ui/jobs").select("#load").text()).contains("Waiting tasks 20");
            assertThat(user.page("/ui/workers").text()).contains("20 tasks waiting");
        });
        cluster.coordinator().cancel(id);
    }

    @Test
    void aHungScriptShowsItsInputAndLogWithoutSecretsAndKeepsThemUpToDate() throws IOException {
        Path gate = directory.resolve("hung-gate");
        String script =
                "echo \"<i>key $KEY\" >&2; until [ -e " + gate + " ]; do sleep 0.1; done; echo more >&2; sleep 600";
        String id = cluster.submit(
                "stream", null, Map.of("mapper", List.of(script), "env", List.of("KEY=open sesame")), words);
        String task = "/ui/jobs/" + id + "/tasks/1/0";

        Document hung = await().atMost(WatchedCluster.PATIENCE)
                .until(() -> user.page(task), page -> page.is(":has(#inputs-1):has(#log-1 pre)"));
        assertThat(hung.select("#inputs-1").text()).isEqualTo(words.toString());
        assertThat(hung.select("#log-1").text()).isEqualTo("<i>key $KEY");
        Files.createFile(gate);
        await().atMost(WatchedCluster.PATIENCE)
                .until(() -> user.page(task).select("#log-1").text().endsWith("more"));
        cluster.coordinator().cancel(id);

        assertThat(user.page(task).select("main[data-live] #log-1").text()).isEqualTo("<i>key $KEY\nmore");
        assertThat(user.page("/ui/jobs/" + id + "/attempts").select("main[data-live]"))
                .hasSize(1);
    }

    @Test
    void aCompressedOutputIsPreviewedAsTextAndDownloadedAsItsFiles() throws IOException {
        Path output = directory.resolve("packed");
        String id = cluster.submit(new JobRequest(
                "sort",
                null,
                null,
                null,
                List.of(new JobRequest.Input(null, words.toString(), null, null)),
                null,
                null,
                null,
                new JobRequest.Output(output.toString(), null, null, OutputSpec.Compression.GZIP, null),
                new JobRequest.Tasks(2, null, null),
                null));
        cluster.awaitEnd(id);

        Document result = user.page("/ui/jobs/" + id + "/result");

        assertThat(result.select("#preview samp").text()).startsWith("b");
        assertThat(user.request("/ui/jobs/" + id + "/download/1").execute().bodyAsBytes())
                .isEqualTo(Files.readAllBytes(output.resolve("mr-out-1.gz")));
        try (ZipInputStream zip = new ZipInputStream(
                user.request("/ui/jobs/" + id + "/download").execute().bodyStream(), UTF_8)) {
            for (String name : List.of("mr-out-0.gz", "mr-out-1.gz")) {
                ZipEntry entry = zip.getNextEntry();
                assertThat(entry.getName()).isEqualTo(id + "/" + name);
                assertThat(zip.readAllBytes()).isEqualTo(Files.readAllBytes(output.resolve(name)));
            }
            assertThat(zip.getNextEntry()).isNull();
        }
        assertThat(status(user.page("/ui/jobs/" + id + "/download/2"))).isEqualTo(404);

        Files.delete(output.resolve("mr-out-0.gz"));
        assertThat(user.page("/ui/jobs/" + id + "/result?part=0")
                        .select("#changed")
                        .text())
                .contains("has been deleted");
        assertThat(user.request("/ui/jobs/" + id + "/download/0").execute().statusCode())
                .isEqualTo(404);
    }

    @Test
    void aLongResultIsPreviewedInPartAndAReleasedOneNotAtAll() throws IOException {
        Path numbers = Files.write(
                directory.resolve("numbers"),
                IntStream.range(0, 500).mapToObj(Integer::toString).toList());
        String id = cluster.submit("grep", null, Map.of("regexp", List.of(".")), numbers);
        cluster.awaitEnd(id);

        Document result = user.page("/ui/jobs/" + id + "/result");
        assertThat(result.expectFirst("#preview samp").wholeText().lines()).hasSize(100);
        assertThat(result.select("#preview").text()).contains("Download it for the rest");

        cluster.coordinator().releaseResult(id);
        await().atMost(WatchedCluster.PATIENCE)
                .until(() -> user.page("/ui/jobs/" + id + "/result").text().contains("no longer kept"));
    }

    @Test
    void longListsComeInPagesAndALargeJobInAFewBars() throws IOException {
        History large = new History("0large", Instant.now(), 3000, 10).runAll(3, 100);
        cluster.seed(List.of(large.status(JobState.CANCELLED, null)), large.attempts());
        cluster.seed(
                IntStream.range(10, 40)
                        .mapToObj(n -> new History("0old" + n, Instant.now(), 1, 1).status(JobState.CANCELLED, null))
                        .toList(),
                List.of());

        Document first = user.page("/ui/jobs?state=CANCELLED");
        assertThat(first.select("#jobs tbody tr")).hasSize(25);
        assertThat(first.expectFirst("#next-page").attr("href")).isEqualTo("?state=CANCELLED&page=2");
        assertThat(user.page("/ui/jobs?state=CANCELLED&page=2000000000")
                        .select("#pager p")
                        .text())
                .isEqualTo("26–31 of 31");
        assertThat(endedPage("0large").select("#timeline .row .bar")).hasSizeBetween(3, 300);
        assertThat(user.page("/ui/jobs/0large/attempts?stage=2")
                        .select("#attempts tbody th")
                        .eachText())
                .contains("reduce task 9 #1");
    }

    @ParameterizedTest
    @CsvSource({
        "/ui/jobs/none, 404, no job none",
        "/ui/jobs/none/download, 404, no job none",
        "/ui/submit?job=x, 404, no built-in job",
        "/ui/jobs?page=two, 400, 'page'"
    })
    void aWrongAddressGetsAPageThatSaysSo(String path, int status, String message) throws IOException {
        Document page = user.page(path);

        assertThat(status(page)).isEqualTo(status);
        assertThat(page.select("#problem").text()).contains(message);
    }
}
