package dev.fanfold.coordinator.dashboard;

import static dev.fanfold.coordinator.dashboard.Visitor.send;
import static dev.fanfold.coordinator.dashboard.Visitor.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.cluster.token.AccessToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.StringUtils;
import tools.jackson.databind.json.JsonMapper;

/** Mending, rerunning and finding jobs. {@link DashboardTest} runs these on its cluster. */
abstract class MendingCases {
    private static final String LENGTHS = """
            import dev.fanfold.api.*;
            public class Lengths implements Job {
                public void define(Plan plan) {
                    plan.text().mapToLong(Codec.TEXT, (line, out) -> out.emit(line, line.length())).combine(Long::sum).write();
                }
            }
            """;

    private final WatchedCluster cluster;
    private final Visitor user;
    private final Path directory;
    private final String table;

    MendingCases(WatchedCluster cluster, Visitor user, Path directory) throws IOException {
        this.cluster = cluster;
        this.user = user;
        this.directory = directory;
        table = Files.writeString(directory.resolve("mend.csv"), "k,v\nx,1\n").toString();
    }

    private Document submit(String job, Map<String, String> entries) throws IOException {
        return send(user.page("/ui/submit?job=" + job), "#submit", entries);
    }

    /** Sends a form with files, each given as its field, name and content. */
    private static Document upload(Document form, Map<String, String> entries, String... files) throws IOException {
        entries.forEach((name, value) -> form.expectFirst("#" + name).val(value));
        Connection request = form.expectForm("#submit").submit();
        for (int at = 0; at < files.length; at += 3) {
            request.data(files[at], files[at + 1], new ByteArrayInputStream(files[at + 2].getBytes(UTF_8)));
        }
        Document page = request.post();
        // Jsoup would send the next form under this one's boundary.
        page.connection().request().removeHeader("Content-Type");
        return page;
    }

    /** Returns the job that a submission has started, whether that led to its page or back to the form. */
    private static String idOf(Document page) {
        assertThat(page.location()).as(page.select("#complaint").text()).containsPattern("/jobs/|from=");
        return page.location().replaceAll(".*(/jobs/|from=)(\\w+).*", "$2");
    }

    /** Returns where the live page of a submitted job ends up. */
    private Document settled(Document page) throws IOException {
        if (!page.location().contains("?submitted")) {
            return page;
        }
        cluster.awaitEnd(idOf(page));
        return user.page(page.location().substring(cluster.url().length()));
    }

    private String resultOf(Document page) throws IOException {
        assertThat(cluster.awaitEnd(idOf(page)).failure()).isNull();
        return user.request("/ui/jobs/" + idOf(page) + "/download")
                .execute()
                .body()
                .replace("\ufeff", "");
    }

    private Document edit(String id) throws IOException {
        cluster.awaitEnd(id);
        return user.page(user.page("/ui/jobs/" + id).expectFirst("#edit").attr("href"));
    }

    private Connection api(String path) {
        return Jsoup.connect(cluster.url() + "/api/jobs" + path)
                .header("Authorization", "Bearer " + cluster.token)
                .ignoreContentType(true);
    }

    private static List<String> marked(Document form) {
        return form.select("[aria-invalid=true]").eachAttr("name");
    }

    @ParameterizedTest
    @CsvSource({
        "grep, regexp, (abc, is not valid",
        "groupby, sum, amount, no column",
        "wordcount, inputs, /no/such, does not exist"
    })
    void aCauseComesBackInTheFormWithItsFieldMarked(String job, String field, String value, String cause)
            throws IOException {
        Map<String, String> entries = new HashMap<>(Map.of("inputs", table, "priority", "3"));
        entries.put(field, value);

        Document form = settled(submit(job, entries));

        assertThat(form.select("#complaint").text()).contains(cause).doesNotContain(" -");
        assertThat(marked(form)).contains(field);
        entries.forEach(
                (name, entry) -> assertThat(form.expectFirst("#" + name).val()).isEqualTo(entry));
    }

    @Test
    void aJobsPageGivesAdviceInTheWordsOfItsFormAndQuotesTheCommandAsItIs() throws IOException {
        Document page = settled(submit(
                "each", Map.of("inputs", table, "command", "echo no --output here >&2; exit 3", "attempts", "1")));

        assertThat(page.select("#failure").text())
                .contains("fill in “Max failed”", "no --output here")
                .doesNotContain("--max-failed");
    }

    @Test
    void followingTheAdviceTotalsASpreadsheetsFile() throws IOException {
        Path sales = Files.writeString(
                directory.resolve("sales.csv"), "k,v\ncafé,\"1,234\"\n", Charset.forName("windows-1252"));
        Document first = settled(submit("groupby", Map.of("inputs", sales.toString(), "by", "k", "sum", "v")));
        assertThat(first.select("details[open] [aria-invalid]").eachAttr("name"))
                .containsAnyOf("encoding", "decimal");

        Document mended = send(first, "#submit", Map.of("encoding", "windows-1252", "decimal", "point"));

        assertThat(resultOf(mended)).contains("café,1234");
    }

    @Test
    void anUneditedRerunAsksForTheVerySame() throws IOException {
        String request = """
                {"job": "stream", "workingDirectory": "%s", "inputs": ["mend.csv"],
                 "params": {"mapper": "cat\\n", "hadoop": "true", "env": ["KEY=hunter2\\nline two"]},
                 "read": {"hidden": true, "followLinks": true, "encoding": "ISO-8859-1", "maxBadRecords": 5, "maxRecordBytes": 100001, "skipDamaged": true},
                 "output": {"directory": "same out", "overwrite": true, "allowEmpty": true, "compression": "gzip", "partBytes": 3145728},
                 "parallelism": {"reducers": 2, "splitBytes": 2048, "noSplit": true},
                 "policy": {"attempts": 2, "taskTimeout": "PT90.5S", "backups": false, "priority": -4, "resume": "ANY_FILES"}}
                """.formatted(directory);
        String first = StringUtils.getFilename(api("").header("Content-Type", "application/json")
                .requestBody(request)
                .method(Connection.Method.POST)
                .execute()
                .header("Location"));

        Document form = edit(first);
        assertThat(form.outerHtml()).doesNotContain("hunter2", "line two");
        String second = idOf(send(form, "#submit", Map.of()));

        assertThat(second).isNotEqualTo(first);
        JsonMapper json = new JsonMapper();
        assertThat(json.readTree(api("/" + second + "/spec").execute().body()))
                .isEqualTo(json.readTree(api("/" + first + "/spec").execute().body()));
        cluster.awaitEnd(second);
    }

    @Test
    void aTypedVariableOutlastsARefusalUnseen() throws IOException {
        Document refused = submit("each", Map.of("inputs", "relative", "command", "echo $KEY", "env", "KEY=hunter2"));
        assertThat(refused.outerHtml()).contains("KEY=").doesNotContain("hunter2");

        assertThat(resultOf(send(refused, "#submit", Map.of("inputs", table)))).isEqualTo("hunter2\n");
    }

    @Test
    void aScriptAndItsSideFileAreUploadedOnceAndTheJobIsFoundByTheScriptsName() throws IOException {
        Document refused = upload(
                user.page("/ui/submit?job=python"),
                Map.of("name", "Rerun & more"),
                "script",
                "größe.py",
                "import helper\ndef mapper(line):\n    yield helper.WORD\n",
                "file",
                "helper.py",
                "WORD = 'one'");
        assertThat(marked(refused)).containsExactly("inputs");
        Document first = send(refused, "#submit", Map.of("inputs", table));
        assertThat(resultOf(first)).isEqualTo("one\none\n");

        Document second = upload(edit(idOf(first)), Map.of(), "file", "helper.py", "WORD = 'two'");

        assertThat(resultOf(second)).isEqualTo("two\ntwo\n");
        assertThat(user.page("/ui/jobs?name=%C3%B6%C3%9Fe.PY")
                        .select("#jobs tbody th a")
                        .eachText())
                .containsExactly("Rerun & more (2)", "Rerun & more");
        assertThat(user.page("/ui/jobs?name=rerun+%26+more+(")
                        .select("#jobs tbody th")
                        .text())
                .contains("größe.py");
        assertThat(api("?name=more").execute().body()).contains("\"total\":2", "\"job\":\"python\"");
    }

    @Test
    void aJavaFileIsCompiledAndItsJarRunsAgain() throws IOException {
        Document refused = upload(
                user.page("/ui/submit?job=java"),
                Map.of("inputs", table),
                "source",
                "Lengths.java",
                LENGTHS.replace("Long::sum", "Long::some"));
        assertThat(refused.select("#complaint").text()).contains("“Java files” do not compile", "Lengths.java:4");

        Document first = upload(refused, Map.of(), "source", "Lengths.java", LENGTHS);
        assertThat(resultOf(first)).contains("k,v", "3");

        Document again = edit(idOf(first));
        assertThat(again.expectFirst("#class").val()).isEqualTo("Lengths");
        assertThat(resultOf(send(again, "#submit", Map.of()))).isEqualTo(resultOf(first));
    }

    @Test
    void anotherJobKeepsWhatMeansTheSameThere() throws IOException {
        Document form = user.page("/ui/submit?job=groupby");
        Map.of("inputs", table, "delimiter", ";", "by", "k")
                .forEach((name, value) -> form.expectFirst("#" + name).val(value));

        Document sort =
                form.expectForm("#submit").submit().data("choose", "sort").post();

        assertThat(sort.select("#inputs, #by, #delimiter"))
                .extracting(Element::val)
                .containsExactly(table, "", ";");
    }

    @Test
    void aTabIsTypedAsItsEscape() throws IOException {
        Path tabs = Files.writeString(directory.resolve("tabs"), "a b\t2\nc d\t1\n");

        assertThat(resultOf(submit("sort", Map.of("inputs", tabs.toString(), "field-separator", "\\t", "key", "2,2"))))
                .isEqualTo("c d\t1\na b\t2\n");
    }

    @Test
    void aFormFromAnExpiredSignInComesBackUnsubmitted() throws IOException {
        Visitor late = Visitor.signedIn(cluster);
        Document form = late.page("/ui/submit?job=each");
        send(late.page("/ui/jobs"), "header form", Map.of());

        Document door =
                upload(form, Map.of("inputs", table, "command", "echo $KEY", "env", "KEY=hunter2"), "file", "a", "b");
        assertThat(door.select("#dropped").text()).contains("Nothing was done", "entries are kept");
        assertThat(door.outerHtml()).doesNotContain("hunter2");
        Document restored = send(send(door, "form", Map.of("token", "wrong")), "form", Map.of("token", cluster.token));

        assertThat(restored.expectFirst("#command").val()).isEqualTo("echo $KEY");
        assertThat(send(restored, "#submit", Map.of()).select("#complaint").text())
                .contains("KEY is not known any more");
    }

    @Test
    void aPageOfAnEarlierSignInKeepsItsEntriesAndCanSignOut() throws IOException {
        Visitor twice = Visitor.signedIn(cluster);
        Document old = twice.page("/ui/submit");
        send(twice.page("/ui/sign-in"), "form", Map.of("token", cluster.token));

        Document dropped = send(old, "#submit", Map.of("inputs", table));
        assertThat(status(dropped)).isEqualTo(403);
        assertThat(twice.page(dropped.expectFirst("#dropped a").attr("href"))
                        .expectFirst("#inputs")
                        .val())
                .isEqualTo(table);

        send(old, "header form", Map.of());
        assertThat(twice.page("/ui/jobs").title()).startsWith("Sign in");
    }

    @Test
    void anotherSiteCannotFillTheForm() throws IOException {
        Document door = new Visitor(cluster)
                .request("/ui/submit")
                .header("Sec-Fetch-Site", "same-site")
                .data("job", "each", "command", "planted")
                .post();

        assertThat(door.outerHtml()).contains("Nothing was done").doesNotContain("planted");
    }

    @Test
    void eachClusterHasACookieOfItsOwn() {
        AccessToken token = AccessToken.of(cluster.token);

        assertThat(user.request("/").cookieStore().getCookies().get(0).getName())
                .isEqualTo(DashboardSecurity.cookieName(directory.resolve("coordinator"), token))
                .isNotEqualTo(DashboardSecurity.cookieName(directory.resolve("other"), token))
                .isNotEqualTo(DashboardSecurity.cookieName(directory.resolve("coordinator"), AccessToken.of("other")));
    }
}
